#pragma once

#include "os/folders.hpp"

namespace smelt::os {

/// The way by which a walk has come to a folder. Every walk that follows links keeps one, so that all end, and agree.
class Trail {
public:
    Trail() = default;

    /// Throws Error if `top` is itself a link in a loop.
    explicit Trail(const std::string& top) : real_paths_{os::real_path(top)} {}

    /// The trail to a folder inside this one; nothing if that leads in a loop.
    std::optional<Trail> into(const FolderEntry& folder) const;

    /// Of its last folder.
    const std::string& real_path() const { return real_paths_.back(); }

private:
    bool has_passed(const std::string& real_folder) const;
    bool can_return_from(const std::string& real_folder) const;

    std::vector<std::string> real_paths_;
    bool has_followed_link_ = false;
};

} // namespace smelt::os

#pragma once

#include "base/error.hpp"

#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

namespace smelt::script::lua {

/// The files below the input folder, less hidden ones. They are listed at first use, from any thread.
/// Paths start at that folder.
class InputTree {
public:
    InputTree(std::string folder, std::vector<std::string> excluded_folders)
        : folder_(std::move(folder)), excluded_folders_(std::move(excluded_folders)) {}

    const std::string& folder() const { return folder_; }

    /// The file of that name in any folder and letter case. `name` may start with the last of its folders.
    /// Throws Error if several fit.
    std::optional<std::string> find(std::string_view name) const;

    /// Why `find` found nothing.
    Error absence(std::string_view name) const;

    /// Sorted. The glob is as in smelt.toml. Throws Error if a folder couldn't be listed.
    const std::vector<std::string>& matching(const std::string& glob) const;

private:
    struct Listing {
        std::vector<std::string> paths;
        std::optional<Error> failure;
    };

    const Listing& listing() const;

    std::string folder_;
    std::vector<std::string> excluded_folders_;

    mutable std::once_flag listed_, indexed_;
    mutable Listing listing_;
    mutable std::unordered_multimap<std::string, const std::string*> by_folded_file_name_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, std::vector<std::string>> matches_;
};

} // namespace smelt::script::lua

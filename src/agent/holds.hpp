#pragma once

#include "base/paths.hpp"
#include "engine/catalog.hpp"
#include "os/folders.hpp"
#include "os/stamp.hpp"

#include <set>

namespace smelt::agent {

/// The assets that the agent leaves alone for now. Any thread may call.
class Holds {
public:
    /// Until it is converted by hand. It may not be an asset yet.
    void hold_imported(const std::string& source) {
        const std::lock_guard lock(mutex_);
        imported_.insert(source);
    }

    /// Until then, or until it changes.
    void hold_cancelled(const std::string& name) {
        const std::lock_guard lock(mutex_);
        cancelled_.insert(name);
    }

    void note_change(const engine::Asset& asset) {
        const std::lock_guard lock(mutex_);
        cancelled_.erase(asset.name);
    }

    void release(const engine::Asset& asset) {
        const std::lock_guard lock(mutex_);
        imported_.erase(asset.source);
        cancelled_.erase(asset.name);
    }

    /// For an absolute path that may have gone. Another file of that name is not the one that was imported.
    void forget_if_gone(const std::string& root, const std::string& path) {
        const std::lock_guard lock(mutex_);
        std::erase_if(imported_, [&](const std::string& source) {
            return is_within(normal_path(join_path(root, source)), path) && !os::stamp_of(source) &&
                   !os::is_folder(path);
        });
    }

    void release_all() {
        const std::lock_guard lock(mutex_);
        imported_ = cancelled_ = {};
    }

    bool contains(const engine::Asset& asset) const {
        const std::lock_guard lock(mutex_);
        return imported_.contains(asset.source) || cancelled_.contains(asset.name);
    }

    bool empty() const {
        const std::lock_guard lock(mutex_);
        return imported_.empty() && cancelled_.empty();
    }

private:
    mutable std::mutex mutex_;
    std::set<std::string> imported_;
    std::set<std::string> cancelled_;
};

} // namespace smelt::agent

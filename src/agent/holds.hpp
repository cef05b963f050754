#pragma once

#include "base/paths.hpp"
#include "engine/catalog.hpp"
#include "os/folders.hpp"
#include "os/stamp.hpp"

#include <algorithm>
#include <map>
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

    /// Until then, or until it or its settings change.
    void hold_cancelled(const engine::Asset& asset) {
        const std::lock_guard lock(mutex_);
        cancelled_[asset.name] = recipes_of(asset);
    }

    void note_change(const engine::Asset& asset) {
        const std::lock_guard lock(mutex_);
        cancelled_.erase(asset.name);
    }

    void note_new_settings(const engine::Catalog& catalog) {
        const std::lock_guard lock(mutex_);
        for (const engine::Asset& asset : catalog.assets) {
            const auto held = cancelled_.find(asset.name);
            if (held != cancelled_.end() && held->second != recipes_of(asset)) cancelled_.erase(held);
        }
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
        imported_.clear();
        cancelled_.clear();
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
    static std::vector<Digest> recipes_of(const engine::Asset& asset) {
        std::vector<Digest> digests(asset.recipes->size());
        std::ranges::transform(*asset.recipes, digests.begin(), &engine::Recipe::digest);
        return digests;
    }

    mutable std::mutex mutex_;
    std::set<std::string> imported_;
    std::map<std::string, std::vector<Digest>> cancelled_;
};

} // namespace smelt::agent

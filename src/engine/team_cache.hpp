#pragma once

#include "engine/store.hpp"

namespace smelt::engine {

/// A cache that a studio shares. Whatever goes wrong with it is only a miss. Any thread may call, and waiting throws
/// os::Interrupted.
class TeamCache {
public:
    struct Offer {
        /// The newest first.
        std::vector<CacheEntry> entries;
        /// Of the blobs that it holds for them.
        std::map<Digest, std::uint64_t> sizes;
    };

    virtual ~TeamCache() = default;

    virtual Offer find(const Digest& key) = 0;

    /// All of them, each matching its digest, or nothing.
    virtual std::optional<Blobs> fetch(const Offer& offer, std::span<const Digest> blobs) = 0;

    /// Says why an entry that it offered is unfit.
    virtual void reject(const std::string& why) = 0;

    /// Uploads in the background; the local store has the blobs. An entry with the same reads is kept, unless this one
    /// `replaces` it.
    virtual void share(const Digest& key, CacheEntry entry, std::vector<Digest> blobs, bool replaces) = 0;
};

} // namespace smelt::engine

#pragma once

#include "engine/action.hpp"

namespace smelt::engine {

/// One run under a key: what it read, in order, and what it gave.
struct CacheEntry {
    std::vector<Read> reads;
    Result result;

    static auto fields(auto& self, auto& visit) { return visit(self.reads, self.result); }
};

/// The local cache: results by key and blobs by digest, a file each. Files appear atomically and are checked when
/// read, so any number of threads, processes and checkouts can share one, and damage is only a miss.
class Store {
public:
    explicit Store(const std::string& folder);

    /// The newest first.
    std::vector<CacheEntry> entries(const Digest& key) const;

    /// Replaces an entry with the same reads.
    void add_entry(const Digest& key, CacheEntry entry) const;

    std::string blob_path(const Digest& digest) const;
    bool has_blob(const Digest& digest) const;

    /// Nothing if it is missing. A damaged blob is removed.
    std::optional<Bytes> blob(const Digest& digest) const;
    void add_blob(const Digest& digest, ByteView bytes) const;

private:
    std::string entries_folder_;
    std::string blobs_folder_;
};

} // namespace smelt::engine

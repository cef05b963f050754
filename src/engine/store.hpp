#pragma once

#include "engine/action.hpp"

#include <atomic>

namespace smelt::engine {

/// One run under a key: what it read, in order, and what it gave.
struct CacheEntry {
    std::vector<Read> reads;
    Result result;

    static auto fields(auto& self, auto& visit) { return visit(self.reads, self.result); }
};

/// Puts it first, in place of any with the same reads, and drops the oldest of a long list.
void add_newest(std::vector<CacheEntry>& entries, CacheEntry entry);

/// Its products, and the inputs of its children, each once.
std::vector<Digest> blobs_of(const Result& result);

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

    /// Nothing if it is missing. A damaged blob is removed.
    std::optional<Bytes> blob(const Digest& digest) const;
    void add_blob(const Digest& digest, ByteView bytes) const;

    bool has(std::span<const Digest> blobs) const;

    /// Puts them last in line for trimming, as adding does. Returns whether the blobs are all there.
    bool use(const Digest& key, std::span<const Digest> blobs) const;

    const std::string& folder() const { return folder_; }

    /// How many bytes have been written since the last call.
    std::uint64_t take_added() const { return added_->exchange(0); }

private:
    std::string folder_;
    std::string entries_folder_;
    std::string blobs_folder_;
    std::shared_ptr<std::atomic<std::uint64_t>> added_ = std::make_shared<std::atomic<std::uint64_t>>();
};

} // namespace smelt::engine

#pragma once

#include "engine/team_cache.hpp"
#include "engine/trim.hpp"
#include "remote/storage/storage.hpp"
#include "remote/trouble.hpp"

#include <deque>
#include <set>
#include <thread>

namespace smelt::remote {

/// The team cache, in any Storage.
///
/// Each key becomes a real Action. Its ActionResult has the file "entries", with the key's entries as the local store
/// has them, and a file for each blob that those name, so that a server keeps and drops them together.
class SharedCache final : public engine::TeamCache {
public:
    /// Uploads take their bytes from `store`.
    SharedCache(Server server, std::unique_ptr<Storage> storage, engine::Store store, bool read_only);
    ~SharedCache() override;

    Offer find(const Digest& key) override;
    std::optional<engine::Blobs> fetch(const Offer& offer, std::span<const Digest> blobs) override;
    void reject(const std::string& why) override;
    void share(const Digest& key, engine::CacheEntry entry, std::vector<Digest> blobs, bool replaces) override;

    /// Returns how many uploads are left by then, and worth waiting for.
    std::size_t wait_for_uploads(Clock::time_point deadline);

    /// Ends the uploads, with a warning that so many were left.
    void drop_uploads(std::size_t left);

    void begin_build();
    std::optional<std::string> take_warning();

    std::atomic<std::uint64_t> downloaded_bytes = 0;
    std::atomic<std::uint64_t> uploaded_bytes = 0;

private:
    struct Upload {
        Digest key;
        engine::CacheEntry entry;
        std::vector<Digest> blobs;
        bool replaces = false;
    };

    Offer look_up(const BlobId& action);
    std::optional<Bytes> get(const BlobId& id);
    void put(const Blob& blob);
    void upload_all();
    void upload(const Upload& next);

    const Server server_;
    const std::unique_ptr<Storage> storage_;
    const engine::Store store_;
    const bool read_only_;
    /// A server that is full, or refuses writes, can still be read.
    Health reading_{server_, "the team cache"};
    Health writing_{server_, "uploading to the team cache"};
    bool has_warned_ = false;
    std::atomic<std::uint64_t> least_refused_size_ = UINT64_MAX;

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Upload> uploads_;
    /// Two uploads under one key would lose each other's entry.
    std::set<Digest> busy_keys_;
    /// The server has them damaged, so its having them proves nothing.
    std::set<Digest> damaged_;
    /// Held while any upload is left, so that its blobs aren't trimmed from the local store.
    std::optional<engine::CacheLease> lease_;
    bool is_closing_ = false;
    std::vector<std::jthread> uploaders_;
};

} // namespace smelt::remote

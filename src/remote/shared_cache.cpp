#include "remote/shared_cache.hpp"

#include "base/serial.hpp"
#include "base/text.hpp"
#include "os/interrupt.hpp"
#include "os/stamp.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

namespace smelt::remote {
namespace {

constexpr const char* entries_file = "entries";
constexpr std::size_t most_uploaders = 8;
/// For one result. Others are being fetched beside it.
constexpr std::size_t most_downloaders = 4;
/// A blob below this size takes as long as the server does to answer.
constexpr std::uint64_t largest_round_trip = 16 << 10;

/// The Action that stands for a key. Nobody runs it.
struct KeyAction {
    // The number goes up with the layout of entries.
    explicit KeyAction(const Digest& key)
        : command(Command{.arguments = {"smelt-entries-2", key.hex()}, .output = entries_file}.write()),
          action(write_action(blob_of(command).id, blob_of({}).id, {}, {})) {}

    std::array<Blob, 2> blobs() const { return {blob_of(action), blob_of(command)}; }

    Bytes command;
    Bytes action;
};

} // namespace

SharedCache::SharedCache(Server server, std::unique_ptr<Storage> storage, engine::Store store, bool read_only)
    : server_(std::move(server)), storage_(std::move(storage)), store_(std::move(store)), read_only_(read_only) {}

SharedCache::~SharedCache() {
    writing_.abandon();
    const std::lock_guard lock(mutex_);
    is_closing_ = true;
    changed_.notify_all();
}

SharedCache::Offer SharedCache::find(const Digest& key) try {
    if (!reading_.is_up()) return {};
    const BlobId action = blob_of(KeyAction(key).action).id;
    return reading_.with_retries([&] { return look_up(action); });
} catch (const Trouble& trouble) {
    reading_.suffer(trouble);
    return {};
}

SharedCache::Offer SharedCache::look_up(const BlobId& action) {
    const auto start = Clock::now();
    const auto message = storage_->result_of(action);
    reading_.note_round_trip(start);
    if (!message) return {};
    downloaded_bytes += message->size();
    const ActionResult result = ActionResult::read(*message);
    const auto listed = result.files.find(entries_file);
    const Trouble foreign{Trouble::Kind::Damaged, "it isn't one of Smelt's"};
    if (listed == result.files.end() || listed->second.size > largest_result) throw Trouble(foreign);
    const auto entries = get(listed->second);
    if (!entries) return {};
    try {
        Offer offer{deserialize<std::vector<engine::CacheEntry>>(*entries)};
        for (const auto& file : result.files) offer.sizes[file.second.digest] = file.second.size;
        return offer;
    } catch (const Error&) {
        throw Trouble(foreign);
    }
}

std::optional<Bytes> SharedCache::get(const BlobId& id) try {
    const auto start = Clock::now();
    auto bytes = storage_->get(id);
    if (id.size < largest_round_trip) reading_.note_round_trip(start);
    if (bytes) downloaded_bytes += bytes->size();
    return bytes;
} catch (const Trouble& trouble) {
    const std::lock_guard lock(mutex_);
    if (trouble.kind == Trouble::Kind::Damaged) damaged_.insert(id.digest);
    throw;
}

std::optional<engine::Blobs> SharedCache::fetch(const Offer& offer, std::span<const Digest> blobs) {
    if (!std::ranges::all_of(blobs, [&](const Digest& digest) { return offer.sizes.contains(digest); }))
        return std::nullopt;
    std::vector<std::optional<Bytes>> fetched(blobs.size());
    std::atomic<std::size_t> next = 0;
    // It goes on after a damaged blob, to learn of all that an upload must mend.
    const auto fetch_some = [&] {
        for (std::size_t i = 0; reading_.is_up() && (i = next++) < blobs.size();) {
            try {
                fetched[i] = reading_.with_retries([&] { return get({blobs[i], offer.sizes.at(blobs[i])}); });
            } catch (const Trouble& trouble) {
                reading_.suffer(trouble);
            }
        }
    };
    std::vector<std::future<void>> helpers;
    while (helpers.size() + 1 < std::min(blobs.size(), most_downloaders))
        helpers.push_back(std::async(std::launch::async, fetch_some));
    fetch_some();
    for (auto& helper : helpers) helper.get();

    engine::Blobs all;
    for (std::size_t i = 0; i < blobs.size(); ++i) {
        if (!fetched[i]) return std::nullopt;
        all[blobs[i]] = std::move(*fetched[i]);
    }
    return all;
}

void SharedCache::reject(const std::string& why) {
    reading_.suffer({Trouble::Kind::Damaged, why});
}

void SharedCache::share(const Digest& key, engine::CacheEntry entry, std::vector<Digest> blobs, bool replaces) {
    if (read_only_ || !reading_.is_up() || !writing_.is_up()) return;
    const std::lock_guard lock(mutex_);
    try {
        if (!lease_) lease_.emplace(store_.folder());
    } catch (const Error&) {
        lease_.reset(); // Where we can't write, we don't trim either.
    }
    uploads_.push_back({key, std::move(entry), std::move(blobs), replaces});
    if (uploaders_.size() < std::min(most_uploaders, uploads_.size() + busy_keys_.size()))
        uploaders_.emplace_back([this] { upload_all(); });
    changed_.notify_all();
}

void SharedCache::put(const Blob& blob) try {
    storage_->put({&blob, 1});
    uploaded_bytes += blob.id.size;
} catch (const Trouble& trouble) {
    if (trouble.kind == Trouble::Kind::TooLarge)
        least_refused_size_ = std::min(least_refused_size_.load(), blob.id.size);
    throw;
}

void SharedCache::upload_all() {
    const auto is_free = [&](const Upload& one) { return !busy_keys_.contains(one.key); };
    for (std::unique_lock lock(mutex_);; changed_.notify_all()) {
        changed_.wait(lock, [&] { return is_closing_ || std::ranges::any_of(uploads_, is_free); });
        if (is_closing_) return;
        const auto found = std::ranges::find_if(uploads_, is_free);
        const Upload next = std::move(*found);
        uploads_.erase(found);
        busy_keys_.insert(next.key);
        lock.unlock();
        try {
            if (reading_.is_up() && writing_.is_up()) writing_.with_retries([&] { upload(next); });
        } catch (const Trouble& trouble) {
            if (trouble.kind == Trouble::Kind::TooLarge) {
                writing_.warn("leaves out some results, as " + trouble.what);
            } else {
                writing_.suffer({Trouble::Kind::Lasting, trouble.what});
            }
        } catch (const std::exception& error) {
            writing_.suffer({Trouble::Kind::Lasting, error.what()});
        } catch (const os::Interrupted&) {
            writing_.abandon();
        }
        lock.lock();
        busy_keys_.erase(next.key);
        if (uploads_.empty() && busy_keys_.empty()) lease_.reset();
    }
}

void SharedCache::upload(const Upload& next) {
    const KeyAction action(next.key);
    Offer offer;
    try {
        offer = look_up(blob_of(action.action).id);
    } catch (const Trouble& trouble) {
        if (trouble.kind != Trouble::Kind::Damaged) throw;
    }
    const bool has_its_like = std::ranges::count(offer.entries, next.entry.reads, &engine::CacheEntry::reads) > 0;
    if (has_its_like && !next.replaces) return;
    add_newest(offer.entries, next.entry);
    const Bytes entries = serialize(offer.entries);

    std::vector<BlobId> ids{blob_of(entries).id};
    for (const Digest& digest : next.blobs) {
        const auto stamp = os::stamp_of(store_.blob_path(digest));
        if (!stamp) return; // Trimmed meanwhile.
        offer.sizes[digest] = stamp->size;
        ids.push_back({digest, stamp->size});
    }
    std::vector<BlobId> absent = storage_->missing(ids);
    {
        const std::lock_guard lock(mutex_);
        std::ranges::copy_if(ids, std::back_inserter(absent),
                             [&](const BlobId& id) { return damaged_.erase(id.digest) > 0; });
    }
    for (const BlobId& id : absent) {
        const auto bytes = id == ids.front() ? entries : store_.blob(id.digest);
        if (!bytes || !writing_.is_up() || id.size >= least_refused_size_) return;
        put({id, *bytes});
    }

    // Last, so that nobody finds a result without its blobs.
    ActionResult result{.files = {{entries_file, ids.front()}}};
    for (const engine::CacheEntry& entry : offer.entries) {
        for (const Digest& digest : blobs_of(entry.result)) {
            if (offer.sizes.contains(digest)) result.files[digest.hex()] = {digest, offer.sizes[digest]};
        }
    }
    const auto start = Clock::now();
    storage_->put_result(action.blobs(), result.write());
    writing_.note_round_trip(start);
}

std::size_t SharedCache::wait_for_uploads(Clock::time_point deadline) {
    std::unique_lock lock(mutex_);
    changed_.wait_until(lock, deadline, [&] { return uploads_.empty() && busy_keys_.empty(); });
    return reading_.is_up() && writing_.is_up() ? uploads_.size() + busy_keys_.size() : 0;
}

void SharedCache::drop_uploads(std::size_t left) {
    writing_.suffer(
        {Trouble::Kind::Lasting, fmt::format("{} still waited at the upload_timeout", count_of(left, "result"))});
}

void SharedCache::begin_build() {
    reading_.begin_build();
    writing_.begin_build();
    least_refused_size_ = UINT64_MAX;
    has_warned_ = false;
}

/// A server that dies fails its readers and its writers, and that is one piece of news.
std::optional<std::string> SharedCache::take_warning() {
    auto warning = reading_.take_warning();
    if (auto other = writing_.take_warning(); !warning) warning = std::move(other);
    return warning && !std::exchange(has_warned_, true) ? warning : std::nullopt;
}

} // namespace smelt::remote

#include "engine/store.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "os/files.hpp"

#include <algorithm>
#include <set>

namespace smelt::engine {
namespace {

/// Enough for the versions of an included file that a person switches between.
constexpr std::size_t entries_per_key = 32;

std::string path_in(const std::string& folder, const Digest& digest) {
    return join_path(folder, digest.hex().insert(2, "/"));
}

} // namespace

void add_newest(std::vector<CacheEntry>& entries, CacheEntry entry) {
    std::erase_if(entries, [&](const CacheEntry& old) { return old.reads == entry.reads; });
    entries.insert(entries.begin(), std::move(entry));
    if (entries.size() > entries_per_key) entries.pop_back();
}

std::vector<Digest> blobs_of(const Result& result) {
    std::set<Digest> digests;
    for (const Emitted& product : result.products) digests.insert(product.digest);
    for (const Derived& child : result.children) digests.insert(child.action.inputs.begin(), child.action.inputs.end());
    return {digests.begin(), digests.end()};
}

// Entries laid out differently go in a folder with the next number, so that releases can share a cache.
Store::Store(const std::string& folder)
    : folder_(folder), entries_folder_(join_path(folder, "entries2")), blobs_folder_(join_path(folder, "blobs")) {}

std::vector<CacheEntry> Store::entries(const Digest& key) const {
    const auto file = os::InputFile::if_present(path_in(entries_folder_, key));
    const Bytes bytes = file ? file->read_all() : Bytes();
    if (bytes.size() < sizeof(Digest)) return {};
    const ByteView body = ByteView(bytes).subspan(sizeof(Digest));
    if (deserialize<Digest>(bytes) != digest_of(body)) return {};
    return deserialize<std::vector<CacheEntry>>(body);
}

void Store::add_entry(const Digest& key, CacheEntry entry) const {
    // An action that read nothing will always read nothing, so it has no other entries to keep.
    auto list = entry.reads.empty() ? std::vector<CacheEntry>() : entries(key);
    add_newest(list, std::move(entry));

    const Bytes body = serialize(list);
    Bytes bytes = serialize(digest_of(body));
    append(bytes, body);
    os::write_file(path_in(entries_folder_, key), bytes);
    *added_ += bytes.size();
}

std::string Store::blob_path(const Digest& digest) const {
    return path_in(blobs_folder_, digest);
}

bool Store::has(std::span<const Digest> blobs) const {
    return std::ranges::all_of(blobs,
                               [&](const Digest& digest) { return os::stamp_of(blob_path(digest)).has_value(); });
}

bool Store::use(const Digest& key, std::span<const Digest> blobs) const {
    const auto is_there = [&](const Digest& digest) { return os::touch(blob_path(digest)); };
    return std::ranges::all_of(blobs, is_there) && os::touch(path_in(entries_folder_, key));
}

std::optional<Bytes> Store::blob(const Digest& digest) const {
    const std::string path = blob_path(digest);
    const auto file = os::InputFile::if_present(path);
    if (!file) return std::nullopt;
    Bytes bytes = file->read_all();
    if (digest_of(bytes) == digest) return bytes;
    os::remove_file(path);
    return std::nullopt;
}

void Store::add_blob(const Digest& digest, ByteView bytes) const {
    if (os::touch(blob_path(digest))) return;
    os::write_file(blob_path(digest), bytes);
    *added_ += bytes.size();
}

} // namespace smelt::engine

#include "engine/store.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "os/files.hpp"

namespace smelt::engine {
namespace {

/// Enough for the versions of an included file that a person switches between.
constexpr std::size_t entries_per_key = 32;

std::string path_in(const std::string& folder, const Digest& digest) {
    return join_path(folder, digest.hex().insert(2, "/"));
}

} // namespace

// Entries laid out differently go in a folder with the next number, so that releases can share a cache.
Store::Store(const std::string& folder)
    : entries_folder_(join_path(folder, "entries2")), blobs_folder_(join_path(folder, "blobs")) {}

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
    std::erase_if(list, [&](const CacheEntry& old) { return old.reads == entry.reads; });
    list.insert(list.begin(), std::move(entry));
    if (list.size() > entries_per_key) list.pop_back();

    const Bytes body = serialize(list);
    Bytes bytes = serialize(digest_of(body));
    append(bytes, body);
    os::write_file(path_in(entries_folder_, key), bytes);
}

std::string Store::blob_path(const Digest& digest) const {
    return path_in(blobs_folder_, digest);
}

bool Store::has_blob(const Digest& digest) const {
    return os::stamp_of(blob_path(digest)).has_value();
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
    if (!has_blob(digest)) os::write_file(blob_path(digest), bytes);
}

} // namespace smelt::engine

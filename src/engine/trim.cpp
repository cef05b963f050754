#include "engine/trim.hpp"

#include "base/paths.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"
#include "os/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <random>

namespace smelt::engine {
namespace {

constexpr std::int64_t second_ns = 1'000'000'000;
/// Some file systems keep times only to two seconds.
constexpr std::int64_t clock_margin_ns = 2 * second_ns;
/// A temporary file of this age was left by a build that was killed.
constexpr std::int64_t abandoned_after_ns = 3600 * second_ns;

constexpr const char* leases_folder = "leases";
constexpr const char* size_file = "size";

struct CachedFile {
    std::int64_t used_ns = 0;
    std::uint64_t size = 0;
    std::string path;

    auto operator<=>(const CachedFile&) const = default;
};

std::vector<os::FolderEntry> list_if_there(const std::string& folder) {
    return os::is_folder(folder) ? os::list_folder(folder) : std::vector<os::FolderEntry>();
}

/// Files used since then must stay.
std::int64_t start_of_oldest_build(const std::string& folder, bool dry_run) {
    std::int64_t oldest = INT64_MAX;
    for (const os::FolderEntry& entry : list_if_there(join_path(folder, leases_folder))) {
        const std::string path = join_path(join_path(folder, leases_folder), entry.name);
        const auto stamp = os::stamp_of(path);
        if (stamp && os::is_locked(path)) {
            oldest = std::min(oldest, stamp->modified_ns - clock_margin_ns);
        } else if (stamp && !dry_run && stamp->modified_ns < os::file_clock_ns() - abandoned_after_ns) {
            os::remove_file(path);
        }
    }
    return oldest;
}

/// Only what has the store's layout, of any release: the folder may hold other people's files.
std::vector<CachedFile> list_files(const std::string& folder) {
    std::vector<CachedFile> files;
    os::StampCursor cursor("");
    for (const os::FolderEntry& kind : list_if_there(folder)) {
        if (kind.name != "blobs" && !kind.name.starts_with("entries")) continue;
        for (const os::FolderEntry& shard : list_if_there(join_path(folder, kind.name))) {
            const std::string shard_path = join_path(join_path(folder, kind.name), shard.name);
            for (const os::FolderEntry& entry : list_if_there(shard_path)) {
                constexpr std::size_t shard_digits = 2, name_digits = 62;
                if (shard.name.size() != shard_digits) break;
                std::string path = join_path(shard_path, entry.name);
                const auto stamp = cursor.stamp_of(path);
                if (!stamp) continue;
                if (entry.name.size() == name_digits) {
                    files.push_back({stamp->modified_ns, stamp->size, std::move(path)});
                } else if (entry.name.starts_with(".smelt-") &&
                           stamp->modified_ns < os::file_clock_ns() - abandoned_after_ns) {
                    files.push_back({0, stamp->size, std::move(path)});
                }
            }
        }
    }
    return files;
}

void note_size(const std::string& folder, std::uint64_t size) {
    os::write_file(join_path(folder, size_file), as_bytes(fmt::to_string(size)));
}

} // namespace

Trimmed trim_cache(const std::string& folder, std::uint64_t limit, bool dry_run) {
    std::vector<CachedFile> files = list_files(folder);
    std::ranges::sort(files);
    const std::int64_t protected_from = start_of_oldest_build(folder, dry_run);

    Trimmed trimmed{.kept_files = files.size()};
    for (const CachedFile& file : files) trimmed.kept_bytes += file.size;
    for (const CachedFile& file : files) {
        const bool is_litter = file.used_ns == 0;
        if (!is_litter && (trimmed.kept_bytes <= limit || file.used_ns >= protected_from)) break;
        const bool is_used_since =
            !is_litter && os::stamp_of(file.path).value_or(os::FileStamp{}).modified_ns > file.used_ns;
        if (is_used_since) continue;
        if (!dry_run) os::remove_file(file.path);
        trimmed = {trimmed.removed_files + 1, trimmed.removed_bytes + file.size, trimmed.kept_files - 1,
                   trimmed.kept_bytes - file.size};
    }
    if (!dry_run && !files.empty()) note_size(folder, trimmed.kept_bytes);
    return trimmed;
}

void keep_cache_within(const std::string& folder, std::uint64_t limit, std::uint64_t added) {
    // Builds that end together may each miss the other's bytes, which the next listing finds.
    const auto file = os::InputFile::if_present(join_path(folder, size_file));
    const Bytes bytes = file ? file->read_all() : Bytes();
    const std::string_view text = as_text(bytes);
    std::uint64_t size = 0;
    if (std::from_chars(text.begin(), text.end(), size).ec == std::errc()) {
        size += added;
    } else {
        for (const CachedFile& one : list_files(folder)) size += one.size;
    }
    if (size <= limit) return note_size(folder, size);
    // With room to spare, so that the next build needn't list it again.
    trim_cache(folder, limit / 10 * 9);
}

CacheLease::CacheLease(const std::string& folder)
    : path_(fmt::format("{}/{}/{:08x}{:08x}", folder, leases_folder, std::random_device()(), std::random_device()())),
      lock_(path_, [] {}) {}

CacheLease::~CacheLease() {
    std::remove(path_.c_str());
}

} // namespace smelt::engine

#pragma once

#include "os/files.hpp"

namespace smelt::engine {

struct Trimmed {
    std::size_t removed_files = 0;
    std::uint64_t removed_bytes = 0;
    std::size_t kept_files = 0;
    std::uint64_t kept_bytes = 0;
};

/// Removes a cache's least recently used files until the rest fit in `limit` bytes. What running builds have used
/// stays, whatever its size.
Trimmed trim_cache(const std::string& folder, std::uint64_t limit, bool dry_run = false);

/// Trims the cache if `added` more bytes may have taken it past the limit. It is listed only then.
void keep_cache_within(const std::string& folder, std::uint64_t limit, std::uint64_t added);

/// Tells `trim_cache`, in any process, that a build has been using the cache from now on.
class CacheLease {
public:
    explicit CacheLease(const std::string& folder);
    CacheLease(const CacheLease&) = delete;
    ~CacheLease();

private:
    std::string path_;
    os::FileLock lock_;
};

} // namespace smelt::engine

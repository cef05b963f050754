#include "os/memory.hpp"

#include "base/parallel.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <memory>

namespace smelt::os {

constexpr std::size_t large_page = 2 << 20;

std::uint64_t physical_memory() {
    const std::uint64_t installed = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
    std::uint64_t granted = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> granted ? std::min(installed, granted) : installed;
}

void limit_own_memory([[maybe_unused]] std::uint64_t bytes) {
    // A sanitizer's shadow memory would count, and it is terabytes.
#ifndef SMELT_SANITIZED
    rlimit limit{};
    getrlimit(RLIMIT_DATA, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, bytes);
    setrlimit(RLIMIT_DATA, &limit);
#endif
}

void reuse_freed_memory() {
    constexpr int largest_kept_block = 32 << 20;
    mallopt(M_MMAP_THRESHOLD, largest_kept_block);
    mallopt(M_TRIM_THRESHOLD, 2 * largest_kept_block);
}

void release_freed_memory() {
    malloc_trim(0);
}

void prefer_large_pages(std::span<std::uint8_t> memory) {
    void* start = memory.data();
    std::size_t size = memory.size();
    if (std::align(large_page, large_page, start, size)) madvise(start, size / large_page * large_page, MADV_HUGEPAGE);
}

Bytes make_buffer(std::size_t size) {
    Bytes bytes;
    bytes.reserve(size);
    prefer_large_pages({bytes.data(), size});
    if (size >= 8 * large_page) {
        // Otherwise one thread would wait for every page, while those lent to a big image have nothing to do yet.
        const std::size_t page = sysconf(_SC_PAGESIZE);
        std::uint8_t* const first = bytes.data() - reinterpret_cast<std::uintptr_t>(bytes.data()) % page;
        parallel_for(size, 2 * large_page, [&](std::size_t begin, std::size_t end) {
            madvise(first + begin, end - begin, MADV_POPULATE_WRITE);
        });
    }
    bytes.resize(size);
    return bytes;
}

} // namespace smelt::os

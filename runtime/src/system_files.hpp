#pragma once

// The only calls for files that the runtime makes of POSIX or Windows.

#include "memory.hpp"

namespace smelt::runtime {

/// What stands in for a reader that the game doesn't give. Any thread may read.
SmeltFileReader system_reader();

/// Part of a file, mapped for reading.
class Mapping {
public:
    Mapping() = default;
    Mapping(const Mapping&) = delete;
    Mapping& operator=(const Mapping&) = delete;
    ~Mapping();

    SmeltStatus map(const char* path);
    SmeltStatus map(int descriptor, std::uint64_t offset, std::uint64_t size);

    const std::uint8_t* data() const { return static_cast<const std::uint8_t*>(start_) + lead_; }
    std::size_t size() const { return size_; }

private:
    SmeltStatus map_open_file(void* file, std::uint64_t file_size, std::uint64_t offset, std::uint64_t size);

    void* start_ = nullptr;
    /// A mapping starts at a whole page.
    std::size_t lead_ = 0;
    std::size_t size_ = 0;
};

} // namespace smelt::runtime

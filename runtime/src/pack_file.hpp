#pragma once

#include "system_files.hpp"

namespace smelt::runtime {

/// The bytes of a pack of either kind: mapped, lent, or behind the game's reader.
class PackFile {
public:
    PackFile() = default;
    PackFile(const PackFile&) = delete;
    PackFile& operator=(const PackFile&) = delete;
    ~PackFile();

    /// Call one of these, once.
    SmeltStatus open(const char* path);
    SmeltStatus open(const char* path, const SmeltFileReader& reader);
    SmeltStatus open(int descriptor, std::uint64_t offset, std::uint64_t size);
    SmeltStatus open(const void* bytes, std::size_t size);

    /// Null with a reader.
    const std::uint8_t* bytes() const { return bytes_; }
    std::uint64_t size() const { return size_; }

    SmeltStatus read(std::uint64_t offset, void* buffer, std::size_t size) const;

    /// A range where it lies or, with a reader, in `spare`.
    SmeltStatus fetch(std::uint64_t offset, std::uint64_t size, Memory& spare, const std::uint8_t*& range) const;

private:
    bool holds(std::uint64_t offset, std::uint64_t size) const { return offset <= size_ && size <= size_ - offset; }

    const std::uint8_t* bytes_ = nullptr;
    std::uint64_t size_ = 0;
    Mapping mapping_;
    SmeltFileReader reader_{};
    void* file_ = nullptr;
};

} // namespace smelt::runtime

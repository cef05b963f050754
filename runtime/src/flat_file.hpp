#pragma once

#include "status.hpp"

#include <cstddef>
#include <cstdint>

namespace smelt::runtime {

/// An untrusted file that starts with a SmeltHeader.
class FlatFile {
public:
    /// Call it before anything else.
    SmeltStatus open(const void* bytes, std::size_t size, const char* magic, std::uint32_t version,
                     std::size_t root_size);

    const std::uint8_t* bytes() const { return bytes_; }
    std::size_t size() const { return size_; }

    /// Whether the items lie inside, aligned, with `slack` more bytes after them.
    template <typename T>
    bool holds(SmeltRange range, std::size_t slack = 0) const {
        return range.offset % alignof(T) == 0 && range.offset + std::uint64_t{range.count} * sizeof(T) + slack <= size_;
    }

    bool holds_text(SmeltText text) const { return holds<char>(text, 1) && bytes_[text.offset + text.count] == 0; }

    /// Whether the items lie inside, and each passes the test.
    template <typename T, typename Test>
    bool all_of(SmeltRange range, const Test& test) const {
        if (!holds<T>(range)) return false;
        for (std::uint32_t i = 0; i < range.count; ++i) {
            if (!test(at<T>(range.offset)[i])) return false;
        }
        return true;
    }

    template <typename T>
    const T* at(std::uint32_t offset) const {
        return reinterpret_cast<const T*>(bytes_ + offset);
    }

private:
    const std::uint8_t* bytes_ = nullptr;
    std::size_t size_ = 0;
};

} // namespace smelt::runtime

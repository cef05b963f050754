#pragma once

#include "base/bytes.hpp"

namespace smelt::animation {

/// Appends fields, the lowest bit first. Whatever starts a new one begins at a whole byte.
class BitWriter {
public:
    explicit BitWriter(Bytes& bytes) : bytes_(bytes) {}

    /// The low `width` bits, at most 32.
    void put(std::int64_t value, int width) {
        std::uint64_t bits = (static_cast<std::uint64_t>(value) & ((std::uint64_t{1} << width) - 1)) << used_;
        if (used_ > 0) {
            bits |= bytes_.back();
            bytes_.pop_back();
        }
        for (int left = used_ + width; left > 0; left -= 8, bits >>= 8)
            bytes_.push_back(static_cast<std::uint8_t>(bits));
        used_ = (used_ + width) % 8;
    }

private:
    Bytes& bytes_;
    int used_ = 0;
};

} // namespace smelt::animation

#pragma once

namespace smelt::texture {

/// A value of 4 to 8 bits stretched to 8 as GPUs do it, by repeating its top bits.
constexpr int expand_to_byte(int value, int bits) {
    return value << (8 - bits) | value >> (2 * bits - 8);
}

} // namespace smelt::texture

#pragma once

#include <cstddef>
#include <cstdint>

namespace smelt::texture {

/// How one channel of a pixel is stored. The integer kinds span 0 to 1.
enum class Depth { U8, U16, F32 };

constexpr std::size_t bytes_per_pixel(Depth depth) {
    return depth == Depth::U8 ? 4 : depth == Depth::U16 ? 8 : 16;
}

/// Somebody else's RGBA pixels: rows from the top, with nothing between them.
struct PixelView {
    const std::uint8_t* data = nullptr;
    int width = 0;
    int height = 0;
    Depth depth = Depth::U8;

    /// The channels of row `y`; `Channel` is the type that `depth` names.
    template <typename Channel>
    const Channel* row(int y) const {
        return reinterpret_cast<const Channel*>(data) + std::size_t{4} * width * y;
    }
};

} // namespace smelt::texture

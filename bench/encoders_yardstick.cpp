#include "encoders_yardstick.hpp"

#include <array>
#include <cstring>

#define STB_DXT_IMPLEMENTATION
#include <stb_dxt.h>

namespace smelt::bench {

void encode_with_stb_dxt(texture::PixelView pixels, std::span<std::uint8_t> out) {
    std::uint8_t* next = out.data();
    for (int top = 0; top < pixels.height; top += 4) {
        for (int left = 0; left < pixels.width; left += 4, next += 8) {
            std::array<std::uint8_t, 64> block;
            for (int y = 0; y < 4; ++y) std::memcpy(&block[16 * y], pixels.row<std::uint8_t>(top + y) + 4 * left, 16);
            stb_compress_dxt_block(next, block.data(), 0, STB_DXT_NORMAL);
        }
    }
}

} // namespace smelt::bench

#include "texture/codec/rdo/texels.hpp"

#include <algorithm>

namespace smelt::texture::rdo {

ChannelWeights channel_weights(Weights weights) {
    return weights == Weights::Luminance ? ChannelWeights{14, 28, 6, 16} : ChannelWeights{16, 16, 16, 16};
}

Texels load_texels(PixelView pixels, std::size_t block) {
    const std::size_t across = (pixels.width + 3) / 4;
    const int left = static_cast<int>(block % across * 4);
    const int top = static_cast<int>(block / across * 4);
    Texels texels;
    std::array<std::uint32_t, 16> words;
    if (left + 4 <= pixels.width && top + 4 <= pixels.height) {
        for (int y = 0; y < 4; ++y) std::memcpy(&words[4 * y], pixels.row<std::uint8_t>(top + y) + 4 * left, 16);
        texels.inside.fill(-1);
    } else {
        for (int i = 0; i < 16; ++i) {
            const int x = left + i % 4;
            const int y = top + i / 4;
            const std::uint8_t* row = pixels.row<std::uint8_t>(std::min(y, pixels.height - 1));
            std::memcpy(&words[i], row + 4 * std::min(x, pixels.width - 1), 4);
            texels.inside[i] = x < pixels.width && y < pixels.height ? -1 : 0;
        }
    }
    for (int c = 0; c < 4; ++c) {
        for (int i = 0; i < 16; ++i) texels.colours[c][i] = static_cast<std::int16_t>(words[i] >> 8 * c & 255);
    }
    return texels;
}

} // namespace smelt::texture::rdo

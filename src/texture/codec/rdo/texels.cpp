#include "texture/codec/rdo/texels.hpp"

#include <algorithm>
#include <numeric>

namespace smelt::texture::rdo {

ChannelWeights channel_weights(Weights weights) {
    // Rec. 709's shares, scaled so that an error in grey counts as it does in alpha.
    return weights == Weights::Luminance ? ChannelWeights{10, 34, 4, 16} : ChannelWeights{16, 16, 16, 16};
}

Texels Source::texels(std::size_t block) const {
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
    if (format == Format::Bc1) texels.colours[3].fill(255);
    return texels;
}

Character character_of(const Texels& texels) {
    // Two slopes, each of mean zero.
    static constexpr Plane rightward{{-3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3, -3, -1, 1, 3}};
    static constexpr Plane downward{{-3, -3, -3, -3, -1, -1, -1, -1, 1, 1, 1, 1, 3, 3, 3, 3}};
    constexpr float squared_slope = 80;
    constexpr float hidden_by_slopes = 0.1F;

    Character character{};
    int spread = 0;
    int slopes = 0;
    for (int c = 0; c < 4; ++c) {
        const Plane& values = texels.colours[c];
        const auto dot = [&](const Plane& other) {
            return std::inner_product(values.begin(), values.end(), other.begin(), 0);
        };
        const int sum = std::accumulate(values.begin(), values.end(), 0);
        const int across = dot(rightward);
        const int down = dot(downward);
        character.sums[c] = sum;
        spread += 16 * dot(values) - sum * sum;
        slopes += across * across + down * down;
    }
    character.variance = static_cast<float>(spread) / 256;
    character.roughness =
        character.variance - static_cast<float>(slopes) * ((1 - hidden_by_slopes) / squared_slope / 16);
    return character;
}

} // namespace smelt::texture::rdo

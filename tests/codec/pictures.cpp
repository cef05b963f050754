#include "pictures.hpp"

#include "texture/codec/decode.hpp"

#include <algorithm>
#include <random>

namespace smelt::test {
namespace {

/// The standard fixes this engine's output, but not that of its distributions.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_(seed) {}

    int below(int limit) { return static_cast<int>(engine_() % limit); }
    Rgba colour() { return {below(256), below(256), below(256), below(256)}; }

private:
    std::mt19937 engine_;
};

using Patch = std::array<Rgba, 16>;

Patch random_patch(Dice& dice) {
    const std::array<Rgba, 2> inks{dice.colour(), dice.colour()};
    const int ink_count = 1 + dice.below(2);
    const int grain = (1 << dice.below(11)) - 1;
    const bool opaque = dice.below(2) == 0;
    Patch patch;
    for (Rgba& texel : patch) {
        texel = inks[dice.below(ink_count)];
        for (int& channel : texel) channel += dice.below(grain + 1) - grain / 2;
        if (opaque) texel[3] = 255;
    }
    return patch;
}

} // namespace

Picture paint(int width, int height, const std::function<Rgba(int, int)>& colour_at) {
    Picture picture{width, height};
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            for (const int channel : colour_at(x, y)) picture.pixels.push_back(std::clamp(channel, 0, 255));
        }
    }
    return picture;
}

Bytes random_bytes(std::size_t count) {
    Dice dice(1);
    Bytes bytes(count);
    for (std::uint8_t& byte : bytes) byte = dice.below(256);
    return bytes;
}

Picture noise(int width, int height) {
    return {width, height, random_bytes(std::size_t{4} * width * height)};
}

Picture artwork(int width, int height) {
    Dice dice(2);
    std::array<Rgba, 7> inks;
    for (Rgba& ink : inks) ink = dice.colour();
    return paint(width, height, [&](int x, int y) {
        constexpr int cell = 19;
        const int across = x % cell - cell / 2;
        const int down = y % cell - cell / 2;
        const int light = dice.below(9) + 3 * across;
        if (across * across + down * down > 50) return Rgba{2 * x + light, 40 + y + light, 220 - x + light, 4 * y - 80};
        const Rgba& ink = inks[(x / cell + 3 * (y / cell)) % inks.size()];
        return Rgba{ink[0] + light, ink[1] + light + 2 * down, ink[2] + light, ink[3] + 5 * down};
    });
}

Picture patchwork(int width, int height) {
    Dice dice(3);
    const int across = (width + 3) / 4;
    std::vector<Patch> patches(across * ((height + 3) / 4));
    for (Patch& patch : patches) patch = random_patch(dice);
    return paint(width, height, [&](int x, int y) { return patches[y / 4 * across + x / 4][y % 4 * 4 + x % 4]; });
}

Picture made_opaque(Picture picture) {
    for (std::size_t i = 3; i < picture.pixels.size(); i += 4) picture.pixels[i] = 255;
    return picture;
}

Bytes encoded(const Picture& picture, texture::Format format, const texture::EncodeOptions& options) {
    Bytes blocks(texture::encoded_size(format, picture.width, picture.height));
    texture::encode({picture.pixels.data(), picture.width, picture.height}, format, options, blocks);
    return blocks;
}

Bytes round_trip(const Picture& picture, texture::Format format, texture::Quality quality) {
    return texture::decode(encoded(picture, format, {quality}), format, picture.width, picture.height);
}

int largest_difference(ByteView a, ByteView b, int channels) {
    int largest = 0;
    for (std::size_t i = 0; i < a.size(); i += 4) {
        for (int c = 0; c < channels; ++c) largest = std::max(largest, std::abs(a[i + c] - b[i + c]));
    }
    return largest;
}

} // namespace smelt::test

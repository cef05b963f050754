// The way out of the working space. It takes four texels at a time, with a vector for each channel, since dividing and
// packing would otherwise go lane by lane.

#include "texture/filter/gamma.hpp"
#include "texture/filter/srgb.hpp"
#include "texture/filter/working_range.hpp"
#include "texture/filter/working_space.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace smelt::texture {
namespace {

/// A mean normal shorter than this has no direction but that of rounding errors.
constexpr float shortest_normal = 0.02f;

/// One channel of four texels.
using Lanes = Texel;

struct Quad {
    Lanes r, g, b, a;
};

[[gnu::always_inline]] inline Quad transposed(Texel p, Texel q, Texel r, Texel s) {
    const auto low = [](Texel x, Texel y) { return __builtin_shufflevector(x, y, 0, 4, 1, 5); };
    const auto high = [](Texel x, Texel y) { return __builtin_shufflevector(x, y, 2, 6, 3, 7); };
    return {low(low(p, r), low(q, s)), high(low(p, r), low(q, s)), low(high(p, r), high(q, s)),
            high(high(p, r), high(q, s))};
}

[[gnu::always_inline]] inline Quad unweighted(const Quad& quad) {
    const Lanes weight = at_least(quad.a, least_weight);
    return {quad.r / weight, quad.g / weight, quad.b / weight, weight > least_weight ? at_most(weight, 1) : 0};
}

[[gnu::always_inline]] inline Quad renormalized(const Quad& quad) {
    const Lanes x = quad.r * 2 - 1, y = quad.g * 2 - 1, z = quad.b * 2 - 1;
    Lanes length = x * x + y * y + z * z;
    for (int lane = 0; lane < 4; ++lane) length[lane] = std::sqrt(length[lane]);
    const auto unit = [&](Lanes part, float fallback) {
        return (length < shortest_normal ? fallback : part / length) * 0.5f + 0.5f;
    };
    return {unit(x, 0), unit(y, 0), unit(z, 1), quad.a};
}

/// Each lane from 0 to `scale`, rounded.
Integers to_integers(Lanes lanes, float scale) {
    return __builtin_convertvector(clamp(lanes, 0, 1) * scale + 0.5f, Integers);
}

void store_bytes(Integers r, Integers g, Integers b, Integers a, std::uint8_t* pixels) {
    const Integers packed = r | g << 8 | b << 16 | a << 24;
    std::memcpy(pixels, &packed, sizeof packed);
}

template <typename Channel>
void store_linear(Texel texel, Channel* pixel) {
    if constexpr (std::is_integral_v<Channel>) {
        using Channels [[gnu::vector_size(4 * sizeof(Channel))]] = Channel;
        const auto values = __builtin_convertvector(to_integers(texel, full_scale<Channel>), Channels);
        std::memcpy(pixel, &values, sizeof values);
    } else {
        std::memcpy(pixel, &texel, sizeof texel);
    }
}

/// Calls `convert(quad, pixels)` with each four texels, finished as the filtering asks.
template <typename Channel, typename Convert>
void each_quad(std::span<const Texel> in, const Filtering filtering, Channel* out, Convert convert) {
    for (std::size_t x = 0; x < in.size(); x += 4) {
        Quad quad = transposed(in[x], in[x + 1], in[x + 2], in[x + 3]);
        if (filtering.alpha_weighted) quad = unweighted(quad);
        if (filtering.renormalize) quad = renormalized(quad);
        if (filtering.blue_filler) quad.b = Lanes{1, 1, 1, 1} * *filtering.blue_filler;
        convert(quad, out + 4 * x);
    }
}

/// There is a multiple of four texels.
template <typename Channel>
void store(std::span<const Texel> in, const Filtering& filtering, Channel* out) {
    const bool clamps = std::is_floating_point_v<Channel> && filtering.non_negative;
    const auto each_pixel = [&](auto convert) {
        each_quad(in, filtering, out, [&](const Quad& quad, Channel* pixel) {
            const auto [first, second, third, fourth] = transposed(quad.r, quad.g, quad.b, quad.a);
            for (const Texel texel : {first, second, third, fourth})
                convert(clamps ? clamp(texel, 0, largest_value) : texel, std::exchange(pixel, pixel + 4));
        });
    };
    if (filtering.gamma != 0) {
        each_pixel([&curve = GammaCurve::of(filtering.gamma)](Texel texel, Channel* pixel) {
            for (int c = 0; c < 3; ++c) pixel[c] = curve.encode<Channel>(texel[c]);
            pixel[3] = from_unit<Channel>(texel[3]);
        });
    } else if constexpr (std::is_same_v<Channel, std::uint8_t>) {
        const auto each_byte = [&](auto encode) {
            each_quad(in, filtering, out, [&](const Quad& quad, Channel* pixels) {
                store_bytes(encode(quad.r), encode(quad.g), encode(quad.b), to_integers(quad.a, 255), pixels);
            });
        };
        if (filtering.colorspace == Colorspace::Linear)
            return each_byte([](Lanes lanes) { return to_integers(lanes, 255); });
        each_byte([&encode = Srgb8Encoder::instance()](Lanes lanes) {
            const Integers linear = to_integers(lanes, Srgb8Encoder::one);
            return encode(linear);
        });
    } else if (filtering.colorspace == Colorspace::Linear) {
        each_pixel([](Texel texel, Channel* pixel) { store_linear(texel, pixel); });
    } else {
        each_pixel([](Texel texel, Channel* pixel) {
            for (int c = 0; c < 3; ++c) texel[c] = linear_to_srgb(texel[c]);
            store_linear(texel, pixel);
        });
    }
}

} // namespace

void store_row(const Texel* texels, const Filtering& filtering, Image& image, int y) {
    const std::size_t width = image.width(), rest = width % 4, whole = width - rest;
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        Channel* const row = image.row<Channel>(y);
        store(std::span(texels, whole), filtering, row);
        if (rest == 0) return;
        std::array<Texel, 4> padded{};
        std::array<Channel, 16> pixels{};
        std::copy_n(texels + whole, rest, padded.begin());
        store(padded, filtering, pixels.data());
        std::copy_n(pixels.begin(), 4 * rest, row + 4 * whole);
    });
}

} // namespace smelt::texture

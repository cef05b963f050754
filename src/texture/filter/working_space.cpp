#include "texture/filter/working_space.hpp"

#include "texture/filter/gamma.hpp"
#include "texture/filter/srgb.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace smelt::texture {
namespace {

using Integers [[gnu::vector_size(16)]] = std::int32_t;
using Shorts [[gnu::vector_size(16)]] = std::uint16_t;
using Octets [[gnu::vector_size(16)]] = std::uint8_t;

/// The weight of a transparent texel. One opaque texel outweighs a whole image of them, yet where all are transparent
/// the colours still get their plain mean, which keeps any padding that an artist painted there.
constexpr float least_weight = 0x1p-50f;

/// Floats are clamped to this, so that sums stay finite even after decoding from sRGB and weighting.
constexpr float largest_value = 0x1p32f;

/// A mean normal shorter than this has no direction but that of rounding errors.
constexpr float shortest_normal = 0.02f;

Texel clamp(Texel texel, float low, float high) {
    texel = texel > low ? texel : low;
    return texel < high ? texel : high;
}

Texel with_alpha(Texel texel, float alpha) {
    return Texel{texel[0], texel[1], texel[2], alpha};
}

/// Interleaving with zeros takes one instruction a step, where GCC would convert lane by lane.
Integers widen(const std::uint8_t* pixel) {
    std::int32_t packed = 0;
    std::memcpy(&packed, pixel, sizeof packed);
    const auto shorts = reinterpret_cast<Shorts>(__builtin_shufflevector(
        reinterpret_cast<Octets>(Integers{packed}), Octets{}, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23));
    return reinterpret_cast<Integers>(__builtin_shufflevector(shorts, Shorts{}, 0, 8, 1, 9, 2, 10, 3, 11));
}

Integers widen(const std::uint16_t* pixel) {
    return Integers{pixel[0], pixel[1], pixel[2], pixel[3]};
}

template <typename Channel>
Texel load_linear(const Channel* pixel) {
    if constexpr (std::is_integral_v<Channel>) {
        constexpr float step = 1.0f / full_scale<Channel>;
        static_assert(step * full_scale<Channel> == 1);
        return __builtin_convertvector(widen(pixel), Texel) * step;
    } else {
        const auto number = [&](int c) { return std::isnan(pixel[c]) ? 0 : pixel[c]; };
        return clamp(Texel{number(0), number(1), number(2), number(3)}, -largest_value, largest_value);
    }
}

template <typename Channel>
void load(const Channel* in, const Filtering& filtering, std::span<Texel> out) {
    const auto each_pixel = [&](auto convert) {
        for (std::size_t x = 0; x < out.size(); ++x) out[x] = convert(in + 4 * x);
    };
    if (filtering.gamma != 0) {
        each_pixel([&curve = GammaCurve::of(filtering.gamma)](const Channel* pixel) {
            return Texel{curve.decode(pixel[0]), curve.decode(pixel[1]), curve.decode(pixel[2]), to_unit(pixel[3])};
        });
    } else if (filtering.colorspace == Colorspace::Linear) {
        each_pixel([](const Channel* pixel) { return load_linear(pixel); });
    } else if constexpr (std::is_integral_v<Channel>) {
        each_pixel([linear = srgb_to_linear_table<Channel>()](const Channel* pixel) {
            return Texel{linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], pixel[3] * (1.0f / full_scale<Channel>)};
        });
    } else {
        each_pixel([](const Channel* pixel) {
            const Texel texel = load_linear(pixel);
            return Texel{srgb_to_linear(texel[0]), srgb_to_linear(texel[1]), srgb_to_linear(texel[2]), texel[3]};
        });
    }
}

Texel weighted(Texel texel) {
    const float weight = std::max(texel[3], least_weight);
    return with_alpha(texel, 1) * weight;
}

Texel unweighted(Texel texel) {
    const float weight = std::max(texel[3], least_weight);
    return with_alpha(texel / weight, weight > least_weight ? std::min(weight, 1.0f) : 0);
}

// Normals stay in their stored range of 0 to 1 while they are averaged: the mapping to -1 to 1 commutes with a mean.

Texel with_derived_z(Texel texel) {
    const Texel normal = texel * 2 - 1;
    const float z = std::sqrt(std::max(0.0f, 1 - normal[0] * normal[0] - normal[1] * normal[1]));
    return Texel{texel[0], texel[1], z * 0.5f + 0.5f, texel[3]};
}

Texel renormalized(Texel texel) {
    const Texel normal = texel * 2 - 1;
    const Texel squares = normal * normal;
    const float length = std::sqrt(squares[0] + squares[1] + squares[2]);
    const Texel unit = length < shortest_normal ? Texel{0, 0, 1, 0} : normal / length;
    return with_alpha(unit * 0.5f + 0.5f, texel[3]);
}

/// Each lane from 0 to its `scale`, rounded.
Integers to_integers(Texel texel, Texel scale) {
    return __builtin_convertvector(clamp(texel, 0, 1) * scale + 0.5f, Integers);
}

/// Written out, since GCC leaves a loop over lanes rolled and sends them through memory.
template <typename Channel>
void store_channels(Channel* pixel, Channel r, Channel g, Channel b, Channel a) {
    pixel[0] = r;
    pixel[1] = g;
    pixel[2] = b;
    pixel[3] = a;
}

template <typename Channel>
void store_linear(Texel texel, Channel* pixel) {
    if constexpr (std::is_integral_v<Channel>) {
        const Integers values = to_integers(texel, Texel{1, 1, 1, 1} * static_cast<float>(full_scale<Channel>));
        store_channels<Channel>(pixel, values[0], values[1], values[2], values[3]);
    } else {
        std::memcpy(pixel, &texel, sizeof texel);
    }
}

template <typename Channel>
void store(std::span<const Texel> in, const Filtering filtering, Channel* out) {
    const auto each_pixel = [&](auto convert) {
        for (Texel texel : in) {
            if (filtering.alpha_weighted) texel = unweighted(texel);
            if (filtering.renormalize) texel = renormalized(texel);
            if (filtering.blue_filler) texel = Texel{texel[0], texel[1], *filtering.blue_filler, texel[3]};
            if (std::is_floating_point_v<Channel> && filtering.non_negative) texel = clamp(texel, 0, largest_value);
            convert(texel, out);
            out += 4;
        }
    };
    if (filtering.gamma != 0) {
        each_pixel([&curve = GammaCurve::of(filtering.gamma)](Texel texel, Channel* pixel) {
            const auto encode = [&](int c) { return curve.encode<Channel>(texel[c]); };
            store_channels(pixel, encode(0), encode(1), encode(2), from_unit<Channel>(texel[3]));
        });
    } else if (filtering.colorspace == Colorspace::Linear) {
        each_pixel([](Texel texel, Channel* pixel) { store_linear(texel, pixel); });
    } else if constexpr (std::is_same_v<Channel, std::uint8_t>) {
        each_pixel([&encode = Srgb8Encoder::instance()](Texel texel, Channel* pixel) {
            constexpr float one = Srgb8Encoder::one;
            const Integers values = to_integers(texel, Texel{one, one, one, 255});
            store_channels<Channel>(pixel, encode(values[0]), encode(values[1]), encode(values[2]), values[3]);
        });
    } else {
        each_pixel([](Texel texel, Channel* pixel) {
            for (int c = 0; c < 3; ++c) texel[c] = linear_to_srgb(texel[c]);
            store_linear(texel, pixel);
        });
    }
}

} // namespace

void load_row(PixelView pixels, int y, const Filtering& filtering, Texel* out) {
    const std::span row(out, pixels.width);
    with_channel_type(pixels.depth, [&]<typename Channel>(Channel) { load(pixels.row<Channel>(y), filtering, row); });
    if (filtering.blue_filler) {
        for (Texel& texel : row) texel = with_derived_z(texel);
    }
    if (filtering.alpha_weighted) {
        for (Texel& texel : row) texel = weighted(texel);
    }
}

void store_row(const Texel* texels, const Filtering& filtering, Image& image, int y) {
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        store(std::span(texels, image.width()), filtering, image.row<Channel>(y));
    });
}

Texel border_texel(const Filtering& filtering) {
    const auto* color = reinterpret_cast<const std::uint8_t*>(filtering.edges.border_color.data());
    Texel texel;
    load_row({color, 1, 1, Depth::F32}, 0, filtering, &texel);
    return texel;
}

Image transform(PixelView pixels, const Filtering& from, const Filtering& to, Depth depth,
                const std::function<void(std::span<Texel>)>& change) {
    Image image(extent_of(pixels), depth);
    for_each_band(image.extent(), [&](int begin, int end) {
        std::vector<Texel> row(pixels.width);
        for (int y = begin; y < end; ++y) {
            load_row(pixels, y, from, row.data());
            if (change) change(row);
            store_row(row.data(), to, image, y);
        }
    });
    return image;
}

} // namespace smelt::texture

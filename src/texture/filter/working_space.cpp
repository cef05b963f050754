#include "texture/filter/working_space.hpp"

#include "texture/channels.hpp"
#include "texture/filter/gamma.hpp"
#include "texture/filter/srgb.hpp"
#include "texture/filter/working_range.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace smelt::texture {
namespace {

using Octets [[gnu::vector_size(16)]] = std::uint8_t;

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

float alpha_of(std::uint8_t value) {
    static constexpr auto table = [] {
        std::array<float, 256> values{};
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(i) * (1.0f / 255);
        return values;
    }();
    return table[value];
}

float alpha_of(std::uint16_t value) {
    return static_cast<float>(value) * (1.0f / 65535);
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

Texel weighted(Texel texel) {
    const float weight = std::max(texel[3], least_weight);
    return with_alpha(texel, 1) * weight;
}

// Normals stay in their stored range of 0 to 1 while they are averaged: the mapping to -1 to 1 commutes with a mean.

Texel with_derived_z(Texel texel) {
    const Texel normal = texel * 2 - 1;
    const float z = std::sqrt(std::max(0.0f, 1 - normal[0] * normal[0] - normal[1] * normal[1]));
    return Texel{texel[0], texel[1], z * 0.5f + 0.5f, texel[3]};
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
            return Texel{linear[pixel[0]], linear[pixel[1]], linear[pixel[2]], alpha_of(pixel[3])};
        });
    } else {
        each_pixel([](const Channel* pixel) {
            const Texel texel = load_linear(pixel);
            return Texel{srgb_to_linear(texel[0]), srgb_to_linear(texel[1]), srgb_to_linear(texel[2]), texel[3]};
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
    // Looking is far quicker than multiplying by one.
    if (filtering.alpha_weighted && (pixels.depth != Depth::U8 || !is_opaque_row(pixels, y))) {
        for (Texel& texel : row) texel = weighted(texel);
    }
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

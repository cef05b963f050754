// The uncompressed formats.

#include "base/parallel.hpp"
#include "texture/codec/codecs.hpp"
#include "texture/codec/half.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

namespace smelt::texture {
namespace {

constexpr std::size_t pixels_per_task = 1 << 16;

template <typename Channel>
using Pixel = std::array<Channel, 4>;

/// Turns each of `count` values into another, neither of which need be aligned.
template <typename From>
void convert_each(const std::uint8_t* in, std::uint8_t* out, std::size_t count, const auto& convert) {
    parallel_for(count, pixels_per_task, [=](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            From from;
            std::memcpy(&from, in + i * sizeof from, sizeof from);
            const auto to = convert(from);
            std::memcpy(out + i * sizeof to, &to, sizeof to);
        }
    });
}

/// The first `Count` channels, as they are or as half floats.
template <typename Channel, std::size_t Count>
struct Channels {
    static constexpr bool halves = std::is_floating_point_v<Channel>;
    using Unpacked = Pixel<Channel>;
    using Packed = std::array<std::conditional_t<halves, std::uint16_t, Channel>, Count>;

    static Packed pack(Unpacked pixel) {
        Packed texel;
        for (std::size_t c = 0; c < Count; ++c) texel[c] = halves ? to_half(pixel[c]) : pixel[c];
        return texel;
    }

    static Unpacked unpack(Packed texel) {
        Unpacked pixel{0, 0, 0, halves ? 1 : std::numeric_limits<Channel>::max()};
        for (std::size_t c = 0; c < Count; ++c) pixel[c] = halves ? from_half(texel[c]) : texel[c];
        return pixel;
    }
};

struct Bgra {
    using Unpacked = Pixel<std::uint8_t>;
    using Packed = Unpacked;

    static Packed pack(Unpacked pixel) { return {pixel[2], pixel[1], pixel[0], pixel[3]}; }
    static Unpacked unpack(Packed texel) { return pack(texel); }
};

template <std::size_t Count>
struct Luminance {
    using Unpacked = Pixel<std::uint8_t>;
    using Packed = std::array<std::uint8_t, Count>;

    /// Rec. 709's weights sum to exactly 1, so grey keeps its value.
    static Packed pack(Unpacked pixel) {
        Packed texel;
        texel.back() = pixel[3];
        texel.front() = (2126 * pixel[0] + 7152 * pixel[1] + 722 * pixel[2] + 5000) / 10000;
        return texel;
    }

    static Unpacked unpack(Packed texel) {
        return {texel[0], texel[0], texel[0], Count == 2 ? texel.back() : std::uint8_t{255}};
    }
};

/// Three 9-bit fractions of one power of two, as OpenGL's EXT_texture_shared_exponent defines them.
struct SharedExponent {
    using Unpacked = Pixel<float>;
    using Packed = std::uint32_t;

    static constexpr int fraction_bits = 9, bias = 15;
    static constexpr float largest = 65408;

    static float step(int exponent) { return std::bit_cast<float>((127 + exponent - bias - fraction_bits) << 23); }

    static Packed pack(Unpacked pixel) {
        for (float& value : pixel) value = value > 0 ? std::min(value, largest) : 0;
        const float brightest = std::max({pixel[0], pixel[1], pixel[2]});
        int exponent = std::max(0, (std::bit_cast<int>(brightest) >> 23) - 127 + 1 + bias);
        const auto steps = [&](float value) {
            return static_cast<Packed>(std::floor(double{value} / step(exponent) + 0.5));
        };
        if (steps(brightest) == 1 << fraction_bits) ++exponent;
        return steps(pixel[0]) | steps(pixel[1]) << 9 | steps(pixel[2]) << 18 | static_cast<Packed>(exponent) << 27;
    }

    static Unpacked unpack(Packed texel) {
        const auto value = [&](int shift) { return static_cast<float>(texel >> shift & 511) * step(texel >> 27); };
        return {value(0), value(9), value(18), 1};
    }
};

void with_packing(Format format, const auto& body) {
    switch (format) {
    case Format::R8: return body(Channels<std::uint8_t, 1>{});
    case Format::Rg8: return body(Channels<std::uint8_t, 2>{});
    case Format::Bgra8: return body(Bgra{});
    case Format::L8: return body(Luminance<1>{});
    case Format::La8: return body(Luminance<2>{});
    case Format::R16: return body(Channels<std::uint16_t, 1>{});
    case Format::Rg16: return body(Channels<std::uint16_t, 2>{});
    case Format::Rgba16: return body(Channels<std::uint16_t, 4>{});
    case Format::R16f: return body(Channels<float, 1>{});
    case Format::Rg16f: return body(Channels<float, 2>{});
    case Format::Rgba16f: return body(Channels<float, 4>{});
    case Format::Rgb9e5: return body(SharedExponent{});
    default: return body(Channels<std::uint8_t, 4>{});
    }
}

} // namespace

void encode_plain(PixelView pixels, Format format, std::span<std::uint8_t> out) {
    with_packing(format, [&]<typename Packing>(Packing) {
        convert_each<typename Packing::Unpacked>(pixels.data, out.data(), out.size() / info(format).block_bytes,
                                                 [](auto pixel) { return Packing::pack(pixel); });
    });
}

Bytes decode_plain(ByteView texels, Format format, int width, int height) {
    const std::size_t count = static_cast<std::size_t>(width) * height;
    Bytes pixels(count * bytes_per_pixel(info(format).depth));
    with_packing(format, [&]<typename Packing>(Packing) {
        convert_each<typename Packing::Packed>(texels.data(), pixels.data(), count,
                                               [](auto texel) { return Packing::unpack(texel); });
    });
    return pixels;
}

} // namespace smelt::texture

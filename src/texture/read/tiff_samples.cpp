#include "texture/read/tiff_samples.hpp"

#include "texture/read/fixups.hpp"
#include "texture/read/pixel_rows.hpp"

#include <tiff.h>

#include <bit>
#include <cmath>
#include <cstring>

namespace smelt::texture {
namespace {

/// Half floats, and Photoshop's 24-bit ones, are laid out like any IEEE 754 number.
float small_float(std::uint64_t raw, int exponent_bits, int fraction_bits) {
    const int top_exponent = (1 << exponent_bits) - 1;
    const int exponent = static_cast<int>(raw >> fraction_bits) & top_exponent;
    const int fraction = static_cast<int>(raw) & ((1 << fraction_bits) - 1);
    const float sign = raw >> (exponent_bits + fraction_bits) ? -1 : 1;
    if (exponent == top_exponent) return fraction ? NAN : sign * INFINITY;
    const int significand = exponent ? fraction | 1 << fraction_bits : fraction;
    return sign * std::ldexp(static_cast<float>(significand), std::max(exponent, 1) - top_exponent / 2 - fraction_bits);
}

float float_sample(std::uint64_t raw, int bits) {
    switch (bits) {
    case 16: return small_float(raw, 5, 10);
    case 24: return small_float(raw, 7, 16);
    case 32: return std::bit_cast<float>(static_cast<std::uint32_t>(raw));
    default: return static_cast<float>(std::bit_cast<double>(raw));
    }
}

/// Integers span 0 to 1 from their least value to their greatest, signed ones too.
template <typename Channel>
Channel to_channel(std::uint64_t raw, SampleType type) {
    if (type.format == SAMPLEFORMAT_IEEEFP) return from_unit<Channel>(float_sample(raw, type.bits));
    const std::uint64_t greatest = (std::uint64_t{1} << type.bits) - 1;
    if (type.format == SAMPLEFORMAT_INT) raw ^= greatest / 2 + 1;
    if constexpr (std::is_integral_v<Channel>) {
        return static_cast<Channel>((raw * full_scale<Channel> + greatest / 2) / greatest);
    } else {
        return static_cast<float>(static_cast<double>(raw) / static_cast<double>(greatest));
    }
}

/// One sample of each pixel in a row, and the pixels that they go to.
template <typename Channel>
struct SampleRun {
    const std::uint8_t* row;
    std::size_t first;
    std::size_t stride;
    SampleType type;
    std::span<Channel> pixels;

    void each_raw(auto visit) const {
        for (std::size_t x = 0; x < pixels.size() / 4; ++x) {
            visit(&pixels[4 * x], packed_number(row, first + x * stride, type.bits));
        }
    }

    void each_value(auto visit) const {
        const int native = std::is_integral_v<Channel> ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_IEEEFP;
        if (type.bits != 8 * sizeof(Channel) || type.format != native) {
            return each_raw([&](Channel* pixel, std::uint64_t raw) { visit(pixel, to_channel<Channel>(raw, type)); });
        }
        // Locals, since stores to bytes would otherwise make the compiler reload every member.
        const std::uint8_t* in = row + first * sizeof(Channel);
        const std::size_t step = stride * sizeof(Channel);
        for (Channel *pixel = pixels.data(), *end = pixel + pixels.size(); pixel != end; pixel += 4, in += step) {
            Channel value;
            std::memcpy(&value, in, sizeof value);
            visit(pixel, value);
        }
    }
};

template <typename Channel>
void place_color(const SampleLayout& layout, int sample, const SampleRun<Channel>& run) {
    using Model = SampleLayout::Model;
    const auto inverse = [](Channel value) -> Channel { return full_scale<Channel> - value; };
    switch (layout.model) {
    case Model::Grey: return run.each_value([](Channel* pixel, Channel value) { std::fill_n(pixel, 3, value); });
    case Model::InvertedGrey:
        return run.each_value([&](Channel* pixel, Channel value) { std::fill_n(pixel, 3, inverse(value)); });
    case Model::Rgb: return run.each_value([sample](Channel* pixel, Channel value) { pixel[sample] = value; });
    case Model::Palette:
        // Writers widen 8-bit colours by 256 or by 257; the high byte is right for both.
        return run.each_raw([&](Channel* pixel, std::uint64_t index) {
            for (int c = 0; c < 3; ++c) pixel[c] = layout.palette[index][c] >> (sizeof(Channel) == 1 ? 8 : 0);
        });
    case Model::Cmyk:
        if (sample < 3) return run.each_value([&](Channel* pixel, Channel ink) { pixel[sample] = inverse(ink); });
        return run.each_value([&](Channel* pixel, Channel black) {
            for (int c = 0; c < 3; ++c) pixel[c] = multiply(pixel[c], inverse(black));
        });
    }
}

} // namespace

bool SampleType::is_supported() const {
    if (format == SAMPLEFORMAT_IEEEFP) return bits == 16 || bits == 24 || bits == 32 || bits == 64;
    const bool integer = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_INT || format == SAMPLEFORMAT_VOID;
    return integer && bits >= 1 && bits <= 32;
}

Depth SampleType::depth() const {
    return format == SAMPLEFORMAT_IEEEFP || bits > 16 ? Depth::F32 : bits > 8 ? Depth::U16 : Depth::U8;
}

void place_samples(const SampleLayout& layout, int plane, const std::uint8_t* row, int count, Image& image, int x,
                   int y) {
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        const std::span pixels(image.row<Channel>(y) + 4 * x, 4 * count);
        const std::size_t samples_in_row = layout.planar ? 1 : layout.samples_per_pixel;
        for (std::size_t first = 0; first < samples_in_row; ++first) {
            const int sample = plane + static_cast<int>(first);
            const SampleRun<Channel> run{row, first, samples_in_row, layout.type, pixels};
            if (sample < layout.color_samples()) place_color(layout, sample, run);
            if (sample == layout.alpha_sample) run.each_value([](Channel* pixel, Channel alpha) { pixel[3] = alpha; });
        }
        if (plane == 0 && !layout.alpha_sample) {
            for (int i = 0; i < count; ++i) pixels[4 * i + 3] = full_scale<Channel>;
        }
    });
}

} // namespace smelt::texture

#include "pictures.hpp"
#include "support/mesa.hpp"
#include "texture/codec/decode.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>

namespace smelt::texture {
namespace {

using testing::ElementsAre;

std::vector<Format> plain_formats() {
    std::vector<Format> formats;
    for (const FormatInfo& format : all_formats()) {
        if (format.family == Family::Plain) formats.push_back(format.format);
    }
    return formats;
}

template <typename To, typename From>
std::vector<To> same_bytes(const std::vector<From>& from) {
    std::vector<To> to(from.size() * sizeof(From) / sizeof(To));
    std::memcpy(to.data(), from.data(), to.size() * sizeof(To));
    return to;
}

/// A row of pixels, stored by us and read by Mesa.
template <typename Channel>
std::vector<Channel> stored_and_sampled(const std::vector<Channel>& pixels, Format format) {
    const int width = static_cast<int>(pixels.size() / 4);
    Bytes texels(encoded_size(format, width, 1));
    encode({same_bytes<std::uint8_t>(pixels).data(), width, 1, info(format).depth}, format, {}, texels);
    return same_bytes<Channel>(test::mesa_decode(texels, format, width, 1));
}

template <typename Channel>
void expect_kept_exactly(Format format) {
    std::vector<Channel> pixels = same_bytes<Channel>(test::random_bytes(8 * 333));
    for (std::size_t i = 0; i < pixels.size() && is_luminance(format); i += 4)
        std::fill_n(&pixels[i + 1], 2, pixels[i]);
    std::vector<Channel> expected = pixels;
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        if (static_cast<int>(i % 4) < info(format).channels) continue;
        expected[i] = i % 4 == 3 ? std::numeric_limits<Channel>::max() : 0;
    }
    EXPECT_TRUE(stored_and_sampled(pixels, format) == expected);
}

void expect_kept_to_half_a_step(Format format) {
    const bool shared_exponent = format == Format::Rgb9e5;
    std::mt19937 random(1);
    std::vector<float> pixels(4 * 999);
    for (float& value : pixels) {
        const float sign = shared_exponent || random() % 2 ? 1 : -1;
        const float fraction = 1 + static_cast<float>(random() % 9973) / 10000;
        value = sign * std::ldexp(fraction, static_cast<int>(random() % 29) - 14);
    }
    const std::vector<float> sampled = stored_and_sampled(pixels, format);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const float* const rgb = &pixels[i / 4 * 4];
        const float half_step = shared_exponent ? *std::max_element(rgb, rgb + 3) / 511 : std::abs(pixels[i]) / 2048;
        if (static_cast<int>(i % 4) < info(format).channels) {
            ASSERT_NEAR(sampled[i], pixels[i], half_step) << i;
        } else {
            ASSERT_EQ(sampled[i], i % 4 == 3 ? 1 : 0) << i;
        }
    }
}

class PlainFormat : public testing::TestWithParam<Format> {};

TEST_P(PlainFormat, DecodesAnyBytesAsMesaDoes) {
    const Format format = GetParam();
    const auto comparable = [&](const Bytes& pixels) {
        if (info(format).depth != Depth::F32) return pixels;
        std::vector<float> values = same_bytes<float>(pixels);
        std::ranges::replace_if(values, [](float v) { return std::isnan(v); }, std::numeric_limits<float>::quiet_NaN());
        return same_bytes<std::uint8_t>(values);
    };
    for (const auto& [width, height] : {std::pair{1, 1}, {3, 5}, {301, 223}}) {
        const Bytes texels = test::random_bytes(encoded_size(format, width, height));
        EXPECT_TRUE(comparable(decode(texels, format, width, height)) ==
                    comparable(test::mesa_decode(texels, format, width, height)))
            << width << "x" << height;
    }
}

TEST_P(PlainFormat, MesaSamplesWhatWasStored) {
    switch (info(GetParam()).depth) {
    case Depth::U8: return expect_kept_exactly<std::uint8_t>(GetParam());
    case Depth::U16: return expect_kept_exactly<std::uint16_t>(GetParam());
    case Depth::F32: return expect_kept_to_half_a_step(GetParam());
    }
}

INSTANTIATE_TEST_SUITE_P(All, PlainFormat, testing::ValuesIn(plain_formats()), testing::PrintToStringParamName());

TEST(PlainFormats, LuminanceHasRec709Weights) {
    const Bytes primaries{255, 0, 0, 1, 0, 255, 0, 2, 0, 0, 255, 3};
    EXPECT_THAT(stored_and_sampled(primaries, Format::La8),
                ElementsAre(54, 54, 54, 1, 182, 182, 182, 2, 18, 18, 18, 3));
}

TEST(PlainFormats, FloatFormatsStoreOnlyFiniteValues) {
    using Limits = std::numeric_limits<float>;
    const std::vector<float> pixel{Limits::quiet_NaN(), Limits::infinity(), -Limits::infinity(), -2};
    EXPECT_THAT(stored_and_sampled(pixel, Format::Rgba16f), ElementsAre(0, 65504, -65504, -2));
    EXPECT_THAT(stored_and_sampled(pixel, Format::Rgb9e5), ElementsAre(0, 65408, 0, 1));
}

TEST(PlainFormats, ASharedExponentRisesWhenRoundingOverflows) {
    EXPECT_THAT(stored_and_sampled<float>({0.9999F, 0.5F, 0, 1}, Format::Rgb9e5), ElementsAre(1, 0.5F, 0, 1));
}

} // namespace
} // namespace smelt::texture

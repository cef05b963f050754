#include "pictures.hpp"

#include "support/seeds.hpp"
#include "texture/read/readers.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

namespace smelt::test {

using namespace texture;

Image paint(Extent extent, const std::function<Pixel8(int, int)>& pixel_at) {
    Image image(extent, Depth::U8);
    for (int y = 0; y < extent.height; ++y) {
        for (int x = 0; x < extent.width; ++x) pixels_of_row(image, y)[x] = pixel_at(x, y);
    }
    return image;
}

Image flat(Extent extent, Pixel8 color) {
    return paint(extent, [&](int, int) { return color; });
}

Image noise(Extent extent, unsigned seed) {
    Image image(extent, Depth::U8);
    std::ranges::copy(random_bytes(image.bytes().size(), seed), image.bytes().begin());
    return image;
}

Image gradient(Extent extent) {
    const auto ramp = [](int at, int size) { return static_cast<std::uint8_t>(90 + 60 * at / size); };
    return paint(extent, [&](int x, int y) { return Pixel8{ramp(x, extent.width), ramp(y, extent.height), 40, 255}; });
}

Image bumps(Extent extent) {
    return paint(extent, [](int x, int y) {
        const float dx = std::sin(x * 0.4f), dy = std::sin(y * 0.3f), length = std::sqrt(dx * dx + dy * dy + 1);
        const auto code = [&](float component) { return from_unit<std::uint8_t>(component / length / 2 + 0.5f); };
        return Pixel8{code(dx), code(dy), code(1), 255};
    });
}

Bytes random_bytes(std::size_t count, unsigned seed) {
    std::mt19937 random(seed);
    Bytes bytes(count);
    for (auto& byte : bytes) byte = static_cast<std::uint8_t>(random());
    return bytes;
}

Pixels pixels_of(PixelView view) {
    Image image = convert_depth(view, Depth::U8);
    const Pixel8* first = pixels_of_row(image, 0).data();
    return {first, first + image.extent().area()};
}

Pixels pixels_in(ByteView file) {
    keep_seed(image_container(file).value_or("unknown"), file);
    return pixels_of(read_image(file).image.view());
}

Bytes reds_in(ByteView file) {
    Bytes reds;
    for (const Pixel8& pixel : pixels_in(file)) reds.push_back(pixel[0]);
    return reds;
}

std::vector<float> values_of(PixelView view) {
    Image image = convert_depth(view, Depth::F32);
    return {image.row<float>(0), image.row<float>(image.height())};
}

int largest_difference(const Pixels& a, const Pixels& b) {
    if (a.size() != b.size()) return 256;
    int largest = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (int c = 0; c < 4; ++c) largest = std::max(largest, std::abs(a[i][c] - b[i][c]));
    }
    return largest;
}

std::string error_of(const std::function<void()>& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

std::string error_reading(ByteView file) {
    return error_of([&] { read_image(file); });
}

void expect_header_and_truncations_right(ByteView file) {
    keep_seed(image_container(file).value_or("unknown"), file);
    const Image image = read_image(file).image;
    const auto header = peek_image(read_at(file));
    ASSERT_TRUE(header);
    EXPECT_EQ(header->extent, image.extent());
    EXPECT_EQ(header->depth, image.depth());

    testing::internal::CaptureStderr();
    for (std::size_t size = 1; size < file.size(); ++size) {
        const Bytes prefix(file.data(), file.data() + size);
        EXPECT_THAT(error_reading(prefix), testing::HasSubstr("truncated")) << size << " of " << file.size();
        EXPECT_EQ(peek_image(read_at(prefix)).value_or(*header).extent, header->extent);
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

void expect_survives_damage(ByteView file) {
    const Bytes changes = random_bytes(file.size());
    testing::internal::CaptureStderr();
    for (std::size_t at = 0; at < file.size(); ++at) {
        Bytes damaged(file.begin(), file.end());
        damaged[at] ^= changes[at] | 1;
        peek_image(read_at(damaged));
        EXPECT_NO_THROW(error_reading(damaged)) << at;
    }
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

} // namespace smelt::test

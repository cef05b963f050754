#include "cli/harness/images.hpp"

#include "support/mesa.hpp"
#include "texture/container/container.hpp"

#include <png.h>

#include <cstring>
#include <random>
#include <stdexcept>

namespace smelt::test {

Bytes png_of(int width, int height, const std::function<Rgba(int x, int y)>& pixel) {
    std::vector<Rgba> pixels(static_cast<std::size_t>(width) * height);
    for (int i = 0; i < width * height; ++i) pixels[i] = pixel(i % width, i / width);

    png_image image{.version = PNG_IMAGE_VERSION, .format = PNG_FORMAT_RGBA, .flags = PNG_IMAGE_FLAG_FAST};
    image.width = width;
    image.height = height;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    Bytes file(size);
    if (!png_image_write_to_memory(&image, file.data(), &size, 0, pixels.data(), 0, nullptr)) {
        throw std::runtime_error(image.message);
    }
    file.resize(size);
    return file;
}

Bytes flat_png(Rgba color, int width, int height) {
    return png_of(width, height, [&](int, int) { return color; });
}

Bytes noise_png(int seed, int side) {
    std::mt19937 random(seed);
    const auto byte = [&] { return static_cast<std::uint8_t>(random()); };
    return png_of(side, side, [&](int, int) { return Rgba{byte(), byte(), byte(), 255}; });
}

std::vector<Rgba> decode_dds(ByteView file, int level) {
    const texture::TextureFile contents = texture::read_texture(file);
    const auto [width, height] = texture::mip_extent(contents.layout.extent, level);
    const Bytes decoded = mesa_decode(contents.image(level, 0), contents.layout.format, width, height);
    std::vector<Rgba> pixels(decoded.size() / sizeof(Rgba));
    std::memcpy(pixels.data(), decoded.data(), decoded.size());
    return pixels;
}

} // namespace smelt::test

#include "texture/image.hpp"

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "os/memory.hpp"

#include <fmt/core.h>

#include <cstring>

namespace smelt::texture {

Extent checked_extent(std::int64_t width, std::int64_t height) {
    if (width < 1 || height < 1) throw Error(fmt::format("the image is {}x{}, so it has no pixels", width, height));
    if (width > max_side || height > max_side) {
        throw Error(fmt::format("the image is {}x{}, over the limit of {} a side", width, height, max_side),
                    "scale it down or split it");
    }
    return {static_cast<int>(width), static_cast<int>(height)};
}

Image::Image(Extent extent, Depth depth, std::size_t spare_bytes)
    : extent_(extent), depth_(depth),
      pixels_(std::make_unique_for_overwrite<std::uint8_t[]>(extent.area() * bytes_per_pixel(depth) + spare_bytes)) {
    os::prefer_large_pages(bytes());
}

Image convert_depth(PixelView pixels, Depth depth) {
    Image converted(extent_of(pixels), depth);
    for_each_band(converted.extent(), [&](int begin, int end) {
        with_channel_type(pixels.depth, [&]<typename From>(From) {
            with_channel_type(depth, [&]<typename To>(To) {
                To* out = converted.row<To>(begin);
                for (const From value : std::span(pixels.row<From>(begin), pixels.row<From>(end))) {
                    *out++ = from_unit<To>(to_unit(value));
                }
            });
        });
    });
    return converted;
}

void for_each_band(Extent extent, const std::function<void(int, int)>& body) {
    parallel_for(extent.height, rows_per_task(extent.width),
                 [&](std::size_t begin, std::size_t end) { body(static_cast<int>(begin), static_cast<int>(end)); });
}

Image& to_edit(SharedImage& image) {
    if (image.use_count() > 1) image = share(crop(image->view(), 0, 0, image->extent()));
    return *image;
}

Image crop(PixelView pixels, int left, int top, Extent extent) {
    Image part(extent, pixels.depth);
    const std::size_t pixel_bytes = bytes_per_pixel(pixels.depth), row_bytes = extent.width * pixel_bytes;
    for (std::size_t y = 0; y < static_cast<std::size_t>(extent.height); ++y) {
        std::memcpy(&part.bytes()[y * row_bytes], pixels.data + ((top + y) * pixels.width + left) * pixel_bytes,
                    row_bytes);
    }
    return part;
}

} // namespace smelt::texture

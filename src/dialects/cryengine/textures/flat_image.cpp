#include "dialects/cryengine/textures/flat_image.hpp"

#include "base/error.hpp"
#include "texture/source.hpp"

namespace smelt::cryengine {

texture::SharedImage read_flat_image(Bytes file) {
    const texture::Slices slices = texture::read_source(std::move(file)).slices;
    if (slices.layers > 1) throw Error("texture arrays are not supported");
    if (!slices.cube) return slices.images.front().front();

    const int side = slices.top().width();
    texture::Image strip(texture::checked_extent(side * std::ssize(slices.images), side), slices.top().depth());
    const std::size_t row_bytes = side * bytes_per_pixel(strip.depth());
    std::uint8_t* out = strip.bytes().data();
    for (int y = 0; y < side; ++y) {
        for (const auto& face : slices.images) out = std::copy_n(&face.front()->bytes()[y * row_bytes], row_bytes, out);
    }
    return share(std::move(strip));
}

} // namespace smelt::cryengine

#include "texture/read/fixups.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

void for_each_pixel(Image& image, auto visit) {
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        const Channel* end = image.row<Channel>(image.height());
        for (Channel* pixel = image.row<Channel>(0); pixel != end; pixel += 4) visit(pixel);
    });
}

} // namespace

Image apply_orientation(Image image, std::uint64_t orientation) {
    if (orientation <= upright || orientation > 8) return image;
    const bool transposed = orientation >= 5;
    const bool columns_reversed = orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8;
    const bool rows_reversed = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

    const auto [width, height] = image.extent();
    Image turned(transposed ? Extent{height, width} : Extent{width, height}, image.depth());
    with_channel_type(image.depth(), [&]<typename Channel>(Channel) {
        for (int y = 0; y < height; ++y) {
            const int row = rows_reversed ? height - 1 - y : y;
            for (int x = 0; x < width; ++x) {
                const int column = columns_reversed ? width - 1 - x : x;
                Channel* out =
                    transposed ? turned.row<Channel>(column) + 4 * row : turned.row<Channel>(row) + 4 * column;
                std::copy_n(image.row<Channel>(y) + 4 * x, 4, out);
            }
        }
    });
    return turned;
}

void unpremultiply(Image& image) {
    for_each_pixel(image, []<typename Channel>(Channel* pixel) {
        if (!(pixel[3] > 0) || pixel[3] == full_scale<Channel>) return;
        for (int c = 0; c < 3; ++c) pixel[c] = from_unit<Channel>(static_cast<float>(pixel[c]) / pixel[3]);
    });
}

void make_opaque(Image& image) {
    for_each_pixel(image, []<typename Channel>(Channel* pixel) { pixel[3] = full_scale<Channel>; });
}

void make_opaque_if_alpha_is_blank(Image& image) {
    bool blank = true;
    for_each_pixel(image, [&](const auto* pixel) { blank &= pixel[3] == 0; });
    if (blank) make_opaque(image);
}

} // namespace smelt::texture

#include "texture/filter/mips.hpp"

#include "base/parallel.hpp"
#include "texture/container/layout.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

/// A level in the working space.
struct WorkingImage {
    Extent extent;
    std::unique_ptr<Texel[]> texels = std::make_unique_for_overwrite<Texel[]>(extent.area());

    Texel* row(std::size_t y) const { return &texels[y * extent.width]; }
};

RowSource rows_of(PixelView pixels, const Filtering& filtering) {
    return [pixels, &filtering](int y, Texel* scratch) {
        load_row(pixels, y, filtering, scratch);
        return scratch;
    };
}

RowSource rows_of(const WorkingImage& image) {
    return [&image](int y, Texel*) { return image.row(y); };
}

WorkingImage halve(Extent extent, const RowSource& rows) {
    WorkingImage half{mip_extent(extent, 1)};
    resample(extent, rows, half.extent,
             [&](int y, const Texel* row) { std::copy_n(row, half.extent.width, half.row(y)); });
    return half;
}

Image stored(const WorkingImage& level, const Filtering& filtering, Depth depth) {
    Image image(level.extent, depth);
    parallel_for(image.height(), rows_per_task(image.width()), [&](std::size_t begin, std::size_t end) {
        for (std::size_t y = begin; y < end; ++y) store_row(level.row(y), filtering, image, static_cast<int>(y));
    });
    return image;
}

} // namespace

Extent fit_within(Extent extent, int limit) {
    const int longer = std::max(extent.width, extent.height);
    if (longer <= limit) return extent;
    const auto scaled = [&](int side) { return std::max(1, (side * limit + longer / 2) / longer); };
    return {scaled(extent.width), scaled(extent.height)};
}

Image resize(PixelView pixels, Extent extent, const Filtering& filtering) {
    Image resized(extent, pixels.depth);
    resample(extent_of(pixels), rows_of(pixels, filtering), extent,
             [&](int y, const Texel* row) { store_row(row, filtering, resized, y); });
    return resized;
}

void for_each_mip(Image top, int levels, const Filtering& filtering, Depth depth,
                  const std::function<void(int, PixelView)>& visit) {
    visit(0, top.depth() == depth ? top.view() : convert_depth(top.view(), depth).view());
    if (levels == 1) return;

    WorkingImage working = halve(top.extent(), rows_of(top.view(), filtering));
    top = {};
    for (int level = 1; level < levels; ++level) {
        if (level > 1) working = halve(working.extent, rows_of(working));
        visit(level, stored(working, filtering, depth).view());
    }
}

} // namespace smelt::texture

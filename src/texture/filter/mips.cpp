// Floats take four times the memory of the pixels, and moving them costs more than filtering them. So several levels
// are made in one pass: each pulls rows from the one above while they are still in the cache, and only the smallest
// is kept as floats, for the next pass to start from.

#include "texture/filter/mips.hpp"

#include "base/parallel.hpp"
#include "texture/container/layout.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

constexpr int levels_per_pass = 3;

/// Threads take bands of this many rows of a pass's smallest level. Where sizes are odd, neighbouring bands both
/// compute the rows on their border, so much shorter ones would waste work.
constexpr std::size_t band_height = 16;

struct Level {
    Resampler resampler;
    Image image;
};

RowSource rows_of(PixelView pixels, const Filtering& filtering) {
    return [pixels, &filtering](int y, Texel* out) { load_row(pixels, y, filtering, out); };
}

RowSource rows_of(std::vector<Texel> texels, std::size_t width) {
    return [texels = std::move(texels), width](int y, Texel* out) { std::copy_n(&texels[y * width], width, out); };
}

/// Fills each level's image from the one before, and the first from `source`. The last is also written unrounded to
/// `working`, unless that is empty.
void run_pass(const RowSource& source, std::span<Level> levels, const Filtering& filtering, std::span<Texel> working) {
    const Extent last = levels.back().image.extent();
    parallel_for(last.height, band_height, [&](std::size_t begin, std::size_t end) {
        RowSource rows = std::cref(source);
        for (Level& level : levels) {
            // A row on the border between two bands is stored by the lower one alone.
            const int own_begin = begin * level.image.height() / last.height;
            const int own_end = end * level.image.height() / last.height;
            rows = [&, own_begin, own_end, resampled = level.resampler.rows_from(std::move(rows))](int y, Texel* out) {
                resampled(y, out);
                if (y >= own_begin && y < own_end) store_row(out, filtering, level.image, y);
            };
        }
        std::vector<Texel> scratch(last.width);
        for (std::size_t y = begin; y < end; ++y) rows(y, working.empty() ? scratch.data() : &working[y * last.width]);
    });
}

} // namespace

Extent fit_within(Extent extent, int limit) {
    const int longer = std::max(extent.width, extent.height);
    if (longer <= limit) return extent;
    const auto scaled = [&](int side) { return std::max(1, (side * limit + longer / 2) / longer); };
    return {scaled(extent.width), scaled(extent.height)};
}

Image resize(PixelView pixels, Extent extent, const Filtering& filtering) {
    Level level{Resampler(extent_of(pixels), extent), Image(extent, pixels.depth)};
    run_pass(rows_of(pixels, filtering), {&level, 1}, filtering, {});
    return std::move(level.image);
}

void for_each_mip(PixelView top, int levels, const Filtering& filtering, Depth depth,
                  const std::function<void(int, PixelView)>& visit) {
    visit(0, top.depth == depth ? top : convert_depth(top, depth).view());

    const auto extent = [&](int level) { return mip_extent(extent_of(top), level); };
    RowSource source = rows_of(top, filtering);
    for (int first = 1; first < levels; first += levels_per_pass) {
        const int end = std::min(first + levels_per_pass, levels);
        std::vector<Level> pass;
        for (int i = first; i < end; ++i)
            pass.push_back({Resampler(extent(i - 1), extent(i)), Image(extent(i), depth)});

        std::vector<Texel> working(extent(end - 1).area());
        run_pass(source, pass, filtering, working);
        source = rows_of(std::move(working), extent(end - 1).width);
        for (int i = first; i < end; ++i) visit(i, pass[i - first].image.view());
    }
}

} // namespace smelt::texture

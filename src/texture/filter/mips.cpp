// Floats take four times the memory of the pixels, and moving them costs more than filtering them. So several levels
// are made in one pass: each pulls rows from the one above while they are still in the cache, and only the smallest
// is kept as floats, for the next pass to start from.

#include "texture/filter/mips.hpp"

#include "base/parallel.hpp"
#include "texture/levels.hpp"

#include <algorithm>

namespace smelt::texture {
namespace {

constexpr int levels_per_pass = 3;

/// Threads take bands of this many rows of a pass's smallest level. Neighbouring bands both compute the rows that a
/// filter reaches across their border, so much shorter ones would waste work.
std::size_t band_height(const Filter& filter) {
    return filter.shape == FilterShape::Box ? 16 : 64;
}

struct Level {
    Level(Extent from, Extent to, const Filtering& filtering, Depth depth)
        : resampler(from, to, filtering.filter, filtering.edges, border_texel(filtering)), image(to, depth) {}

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
    parallel_for(last.height, band_height(filtering.filter), [&](std::size_t begin, std::size_t end) {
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

Image resize(PixelView pixels, Extent extent, const Filtering& filtering) {
    Level level(extent_of(pixels), extent, filtering, pixels.depth);
    run_pass(rows_of(pixels, filtering), {&level, 1}, filtering, {});
    return std::move(level.image);
}

std::vector<Image> make_mips(PixelView top, int levels, const Filtering& filtering, Depth depth, int box_from) {
    Filtering boxed = filtering;
    boxed.filter = {};
    const auto extent = [&](int level) { return mip_extent(extent_of(top), level); };
    std::vector<Image> mips;
    RowSource source = rows_of(top, filtering);
    for (int first = 1; first < levels; first += levels_per_pass) {
        const int end = std::min(first + levels_per_pass, levels);
        std::vector<Level> pass;
        for (int i = first; i < end; ++i)
            pass.emplace_back(extent(i - 1), extent(i), i < box_from ? filtering : boxed, depth);

        std::vector<Texel> working(extent(end - 1).area());
        run_pass(source, pass, filtering, working);
        source = rows_of(std::move(working), extent(end - 1).width);
        for (Level& level : pass) mips.push_back(std::move(level.image));
    }
    return mips;
}

Texel mean_texel(PixelView pixels, const Filtering& filtering) {
    // Each row is summed on its own and the rows in order, so threads can't change the rounding.
    using Sum = std::array<double, 4>;
    const auto add = [](Sum& sum, const auto& values) {
        for (int c = 0; c < 4; ++c) sum[c] += values[c];
    };
    std::vector<Sum> row_sums(pixels.height);
    for_each_band(extent_of(pixels), [&](int begin, int end) {
        std::vector<Texel> row(pixels.width);
        for (int y = begin; y < end; ++y) {
            load_row(pixels, y, filtering, row.data());
            for (const Texel& texel : row) add(row_sums[y], texel);
        }
    });
    Sum total{};
    for (const Sum& sum : row_sums) add(total, sum);
    Texel mean;
    for (int c = 0; c < 4; ++c) mean[c] = static_cast<float>(total[c] / static_cast<double>(extent_of(pixels).area()));
    return mean;
}

} // namespace smelt::texture

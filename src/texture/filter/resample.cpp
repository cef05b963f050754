#include "texture/filter/resample.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace smelt::texture {
namespace {

struct Tap {
    int index;
    float weight;
};

/// Which old texels make each new one along one axis. Filter shape and edge handling exist only in this table.
struct Kernel {
    /// The taps of each new texel, whose weights sum to 1. Those that need fewer end with weights of zero.
    int width = 0;
    std::vector<Tap> taps;

    std::span<const Tap> at(std::size_t position) const { return std::span(taps).subspan(position * width, width); }
};

/// Weights each old texel by how much of the new one it covers. Halving an odd size gives three taps that shift
/// along the row, so no texel is dropped and the picture doesn't slide.
Kernel box_kernel(int from, int to) {
    // On an axis `from * to` units long, all edges are whole numbers: an old texel spans `to` and a new one `from`.
    const auto first = [&](int i) { return i * from / to; };
    const auto last = [&](int i) { return ((i + 1) * from - 1) / to; };

    Kernel kernel;
    for (int i = 0; i < to; ++i) kernel.width = std::max(kernel.width, last(i) - first(i) + 1);
    kernel.taps.reserve(to * kernel.width);
    for (int i = 0; i < to; ++i) {
        for (int old = first(i); old < first(i) + kernel.width; ++old) {
            const int overlap = std::min((old + 1) * to, (i + 1) * from) - std::max(old * to, i * from);
            kernel.taps.push_back({std::min(old, last(i)), static_cast<float>(std::max(overlap, 0)) / from});
        }
    }
    return kernel;
}

// Both passes sum differences from the first tap. That saves a multiplication, and equal texels give back their exact
// value although the rounded weights don't sum to exactly 1.

/// A `Width` of zero stands for any; the others let the compiler unroll.
template <int Width>
void filter_across(const Texel* in, const Kernel& kernel, std::span<Texel> out) {
    const int width = Width ? Width : kernel.width;
    const Tap* taps = kernel.taps.data();
    for (Texel& texel : out) {
        const Texel first = in[taps[0].index];
        Texel sum = first;
        for (int i = 1; i < width; ++i) sum += (in[taps[i].index] - first) * taps[i].weight;
        texel = sum;
        taps += width;
    }
}

/// The most recent source rows, already at the new width. Neighbouring new rows share some of them.
class NarrowedRows {
public:
    NarrowedRows(const RowSource& source, int from_width, const Kernel& across, int capacity)
        : source_(source), across_(across), width_(across.taps.size() / across.width), held_(capacity, -1),
          scratch_(std::make_unique_for_overwrite<Texel[]>(from_width)),
          rows_(std::make_unique_for_overwrite<Texel[]>(capacity * width_)) {}

    /// Valid until a row `capacity` or more away is asked for.
    const Texel* operator[](int y) {
        const std::size_t slot = y % held_.size();
        const std::span row(&rows_[slot * width_], width_);
        if (std::exchange(held_[slot], y) != y) {
            const auto filter = across_.width == 2 ? filter_across<2> : filter_across<0>;
            filter(source_(y, scratch_.get()), across_, row);
        }
        return row.data();
    }

private:
    const RowSource& source_;
    const Kernel& across_;
    std::size_t width_;
    std::vector<int> held_;
    std::unique_ptr<Texel[]> scratch_;
    std::unique_ptr<Texel[]> rows_;
};

void filter_down(NarrowedRows& rows, std::span<const Tap> taps, std::span<Texel> out) {
    const Texel* first = rows[taps[0].index];
    if (taps.size() == 1) std::copy_n(first, out.size(), out.begin());
    const Texel* sum = first;
    for (const auto [index, weight] : taps.subspan(1)) {
        const Texel* row = rows[index];
        for (std::size_t x = 0; x < out.size(); ++x) out[x] = sum[x] + (row[x] - first[x]) * weight;
        sum = out.data();
    }
}

} // namespace

void resample(Extent from, const RowSource& source, Extent to, const RowSink& sink) {
    const Kernel across = box_kernel(from.width, to.width);
    const Kernel down = box_kernel(from.height, to.height);

    // Each band narrows again the rows that it shares with the band above, so bands are kept tall.
    constexpr std::size_t shortest_band = 16;
    const std::size_t band = std::max(shortest_band, rows_per_task(from.width));
    parallel_for(to.height, band, [&](std::size_t begin, std::size_t end) {
        NarrowedRows rows(source, from.width, across, down.width);
        std::vector<Texel> out(to.width);
        for (std::size_t y = begin; y < end; ++y) {
            filter_down(rows, down.at(y), out);
            sink(static_cast<int>(y), out.data());
        }
    });
}

} // namespace smelt::texture

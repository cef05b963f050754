#include "texture/filter/resample.hpp"

#include <algorithm>
#include <utility>

namespace smelt::texture {
namespace {

/// Weights each old texel by how much of the new one it covers. Halving an odd size gives three taps that shift
/// along the row, so no texel is dropped and the picture doesn't slide.
Kernel box_kernel(int from, int to) {
    // On an axis `from * to` units long, all edges are whole numbers: an old texel spans `to` and a new one `from`.
    const auto first = [&](int i) { return i * from / to; };
    const auto last = [&](int i) { return ((i + 1) * from - 1) / to; };

    Kernel kernel{.averages_pairs = from == 2 * to};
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

void filter_across(const Texel* in, const Kernel& kernel, std::span<Texel> out) {
    if (kernel.averages_pairs) {
        for (std::size_t x = 0; x < out.size(); ++x) out[x] = (in[2 * x] + in[2 * x + 1]) * 0.5f;
        return;
    }
    for (std::size_t x = 0; x < out.size(); ++x) {
        const std::span taps = kernel.at(x);
        const Texel first = in[taps[0].index];
        Texel sum = first;
        for (const auto [index, weight] : taps.subspan(1)) sum += (in[index] - first) * weight;
        out[x] = sum;
    }
}

/// The most recent source rows, already at the new width. Neighbouring new rows share some of them.
class NarrowedRows {
public:
    NarrowedRows(RowSource source, int from_width, int to_width, const Kernel& across, int capacity)
        : source_(std::move(source)), across_(&across), wide_(from_width),
          slots_(capacity, {.texels = std::vector<Texel>(to_width)}) {}

    /// Valid until a row `capacity` or more away is asked for.
    const Texel* operator[](int y) {
        Slot& slot = slots_[y % slots_.size()];
        if (std::exchange(slot.y, y) != y) {
            source_(y, wide_.data());
            filter_across(wide_.data(), *across_, slot.texels);
        }
        return slot.texels.data();
    }

private:
    struct Slot {
        int y = -1;
        std::vector<Texel> texels;
    };

    RowSource source_;
    const Kernel* across_;
    std::vector<Texel> wide_;
    std::vector<Slot> slots_;
};

void filter_down(NarrowedRows& rows, std::span<const Kernel::Tap> taps, std::span<Texel> out) {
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

Resampler::Resampler(Extent from, Extent to)
    : from_(from), to_(to), across_(box_kernel(from.width, to.width)), down_(box_kernel(from.height, to.height)) {}

RowSource Resampler::rows_from(RowSource source) const {
    NarrowedRows narrowed(std::move(source), from_.width, to_.width, across_, down_.width);
    return [this, rows = std::move(narrowed)](int y, Texel* out) mutable {
        filter_down(rows, down_.at(y), std::span(out, to_.width));
    };
}

} // namespace smelt::texture

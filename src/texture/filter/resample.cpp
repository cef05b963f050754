#include "texture/filter/resample.hpp"

#include <algorithm>
#include <utility>

namespace smelt::texture {
namespace {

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
        for (const Kernel::Tap& tap : taps.subspan(1)) sum += (in[tap.index] - first) * tap.weight;
        out[x] = sum;
    }
}

/// The most recent source rows, already at the new width. Neighbouring new rows share some of them.
class NarrowedRows {
public:
    NarrowedRows(RowSource source, Extent from, int to_width, const Kernel& across, int capacity, Texel border)
        : source_(std::move(source)), height_(from.height), across_(&across), wide_(from.width + 1, border),
          slots_(capacity, {.texels = std::vector<Texel>(to_width)}) {}

    /// Valid until a row whose position is `capacity` or more away is asked for.
    const Texel* operator[](const Kernel::Tap& tap) {
        const int capacity = static_cast<int>(slots_.size());
        Slot& slot = slots_[(tap.position % capacity + capacity) % capacity];
        if (std::exchange(slot.y, tap.index) == tap.index) return slot.texels.data();
        if (tap.index == height_) {
            std::ranges::fill(slot.texels, wide_.back());
        } else {
            source_(tap.index, wide_.data());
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
    int height_;
    const Kernel* across_;
    /// One source row, and after it the border's texel.
    std::vector<Texel> wide_;
    std::vector<Slot> slots_;
};

void filter_down(NarrowedRows& rows, std::span<const Kernel::Tap> taps, std::span<Texel> out) {
    const Texel* first = rows[taps[0]];
    if (taps.size() == 1) std::copy_n(first, out.size(), out.begin());
    const Texel* sum = first;
    for (const Kernel::Tap& tap : taps.subspan(1)) {
        const Texel* row = rows[tap];
        const float weight = tap.weight;
        for (std::size_t x = 0; x < out.size(); ++x) out[x] = sum[x] + (row[x] - first[x]) * weight;
        sum = out.data();
    }
}

} // namespace

Resampler::Resampler(Extent from, Extent to, const Filter& filter, const Edges& edges, Texel border)
    : from_(from), to_(to), across_(make_kernel(from.width, to.width, filter, edges.x)),
      down_(make_kernel(from.height, to.height, filter, edges.y)), border_(border) {}

RowSource Resampler::rows_from(RowSource source) const {
    NarrowedRows narrowed(std::move(source), from_, to_.width, across_, down_.width, border_);
    return [this, rows = std::move(narrowed)](int y, Texel* out) mutable {
        filter_down(rows, down_.at(y), std::span(out, to_.width));
    };
}

} // namespace smelt::texture

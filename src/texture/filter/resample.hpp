#pragma once

#include "texture/image.hpp"

#include <functional>
#include <vector>

namespace smelt::texture {

/// Four channels in one SIMD register. The lanes are the channels, never neighbouring pixels, so the order of every
/// sum is the same on all CPUs.
using Texel [[gnu::vector_size(16)]] = float;

/// Writes row `y` of an image that need not exist anywhere as a whole.
using RowSource = std::function<void(int y, Texel* out)>;

/// Which old texels make each new one along one axis. Filter shape and edge handling exist only in this table.
struct Kernel {
    struct Tap {
        int index;
        float weight;
    };

    /// The taps of each new texel, whose weights sum to 1. Those that need fewer end with weights of zero.
    int width = 0;
    std::vector<Tap> taps;
    /// The commonest kernel by far, which is quicker without the table.
    bool averages_pairs = false;

    std::span<const Tap> at(std::size_t position) const { return std::span(taps).subspan(position * width, width); }
};

/// A change of size in which each new texel is the mean of the area that it covers. A flat area keeps its exact value.
class Resampler {
public:
    Resampler(Extent from, Extent to);

    /// The rows of `source` at the new size, computed when asked for. The result remembers recent rows, so it is for
    /// one thread, and quickest from the top down. It refers to this resampler.
    RowSource rows_from(RowSource source) const;

private:
    Extent from_;
    Extent to_;
    Kernel across_;
    Kernel down_;
};

} // namespace smelt::texture

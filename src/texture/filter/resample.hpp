#pragma once

#include "texture/filter/kernel.hpp"
#include "texture/image.hpp"

#include <functional>

namespace smelt::texture {

/// Four channels in one SIMD register. The lanes are the channels, never neighbouring pixels, so the order of every
/// sum is the same on all CPUs.
using Texel [[gnu::vector_size(16)]] = float;

/// Writes row `y` of an image that need not exist anywhere as a whole.
using RowSource = std::function<void(int y, Texel* out)>;

/// A change of size. A flat area keeps its exact value, whatever the filter.
class Resampler {
public:
    /// `border` is what lies beyond an edge whose mode is `Wrap::Border`.
    Resampler(Extent from, Extent to, const Filter& filter, const Edges& edges, Texel border);

    /// The rows of `source` at the new size, computed when asked for. The result remembers recent rows, so it is for
    /// one thread, and quickest from the top down. It refers to this resampler.
    RowSource rows_from(RowSource source) const;

private:
    Extent from_;
    Extent to_;
    Kernel across_;
    Kernel down_;
    Texel border_;
};

} // namespace smelt::texture

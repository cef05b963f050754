#pragma once

#include "texture/image.hpp"

#include <functional>

namespace smelt::texture {

/// Four channels in one SIMD register. The lanes are the channels, never neighbouring pixels, so the order of every
/// sum is the same on all CPUs.
using Texel [[gnu::vector_size(16)]] = float;

/// Gives row `y`, either from where it already lies or written into `scratch`, which is one row long.
using RowSource = std::function<const Texel*(int y, Texel* scratch)>;
using RowSink = std::function<void(int y, const Texel* row)>;

/// Changes an image's size a row at a time, so neither side need exist whole as floats. Each new texel is the mean of
/// the area that it covers; a flat area keeps its exact value. Both callbacks run on several threads at once.
void resample(Extent from, const RowSource& source, Extent to, const RowSink& sink);

} // namespace smelt::texture

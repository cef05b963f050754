#pragma once

#include "texture/cube/prefilter.hpp"
#include "texture/process/routing.hpp"
#include "texture/process/sizing.hpp"
#include "texture/source.hpp"

namespace smelt::texture {

/// `Keep` takes a DDS or KTX2 source's own, and makes them for any other.
enum class Mips { None, Make, Keep };

/// How top images become a mip chain. The steps run in this order.
struct Processing {
    /// Linear light is encoded as `filtering` says first, instead of being taken as it is.
    bool encode_light = false;
    /// Texels whose alpha is at most this take the colour of the nearest others.
    std::optional<float> padding;
    Sizing sizing;
    /// Enlarging with the box filter repeats texels instead of blending them.
    bool blocky = false;
    Mips mips = Mips::Make;
    Filtering filtering;
    Prefilter prefilter = Prefilter::None;
    /// For normal maps, which can't be filtered once their channels are rearranged.
    Swizzle late_swizzle;
    /// The alpha test's threshold for level 1, 2 and so on; the last goes for the rest. Empty leaves coverage alone.
    std::vector<float> coverage;
    /// The encoder will cut alpha at a half, so that is where passing texels must start.
    bool one_bit_alpha = false;
    bool premultiply = false;
    /// Of the levels that are made. Those that are kept keep theirs.
    Depth depth = Depth::U8;

    bool operator==(const Processing&) const = default;
};

struct Chain {
    Slices slices;
    /// The first `original_levels` levels are still those of this file, from its level `first_original_level` on.
    std::shared_ptr<const Original> original;
    int first_original_level = 0;
    int original_levels = 0;
    /// As in Metadata.
    std::array<float, 4> average_color{};
};

/// A top level that no step needs to change is the source's own image. Throws Error if a step can't apply to it.
Chain make_chain(Source source, const Processing& processing);

} // namespace smelt::texture

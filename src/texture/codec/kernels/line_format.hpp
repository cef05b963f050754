#pragma once

#include <array>
#include <span>

namespace smelt::texture {

/// The p-bit: an extra lowest bit that all channels of an end share.
enum class Parity {
    None,
    PerEnd,
    /// One for both ends.
    Shared,
    /// Held at 1, the only way for a channel that isn't being fitted to be 255.
    Odd,
};

/// Where the decoder puts the levels between the ends.
enum class Spacing { Even, SixtyFourths };

/// How a format stores a line through colour space: two ends, and for each texel one of a few levels along it.
struct LineFormat {
    int levels;
    /// Of each channel of an end, without the p-bit.
    std::array<int, 4> bits;
    Parity parity = Parity::None;
    Spacing spacing = Spacing::Even;
    /// The greatest value that an end may have.
    int top = 255;
};

/// Where a fit first puts the ends: how far inside the outermost texels, in steps between levels.
struct Seed {
    float low_inset;
    float high_inset;
};

/// How hard a fit tries.
struct Effort {
    /// The fit goes on from the best of these.
    std::span<const Seed> seeds;
    /// Further rounds of solving for the ends and choosing indices.
    int refinements;
};

} // namespace smelt::texture

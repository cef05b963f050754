#pragma once

#include "texture/image.hpp"

namespace smelt::texture {

enum class PowerOfTwo { Keep, Round, Up, Down, Refuse };

struct Sizing {
    /// Halvings, which stop short of `min_size`.
    int reduce = 0;
    /// Of the shorter side.
    int min_size = 1;
    /// Of the longer side. It wins over the others.
    int max_size = max_side;
    PowerOfTwo power_of_two = PowerOfTwo::Keep;
    /// Unless it is empty, the size itself, whatever the others say.
    Extent exact;

    bool operator==(const Sizing&) const = default;
};

/// The size of the top level. All steps but rounding to powers of two keep the shape. Throws Error if that is refused.
Extent final_extent(Extent source, const Sizing& sizing);

} // namespace smelt::texture

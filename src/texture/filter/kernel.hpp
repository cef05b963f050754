#pragma once

#include "texture/wrap.hpp"

#include <array>
#include <span>
#include <vector>

namespace smelt::texture {

/// `Box` is the mean of the area that a new texel covers, `Cubic` is Mitchell's, and `Lanczos` has three lobes.
enum class FilterShape { Box, Triangle, Cubic, Lanczos, Kaiser, BSpline, CatmullRom, Point };

struct Filter {
    FilterShape shape = FilterShape::Box;
    /// A higher alpha narrows Kaiser's window; a higher stretch sharpens the sinc under it.
    double kaiser_alpha = 4;
    double kaiser_stretch = 1;

    /// Whether some weights are negative, so that results can overshoot.
    bool rings() const {
        return shape == FilterShape::Cubic || shape == FilterShape::Lanczos || shape == FilterShape::Kaiser ||
               shape == FilterShape::CatmullRom;
    }
    bool operator==(const Filter&) const = default;
};

struct Edges {
    Wrap x = Wrap::Repeat;
    Wrap y = Wrap::Repeat;
    /// Encoded as the image's pixels are.
    std::array<float, 4> border_color{};

    bool operator==(const Edges&) const = default;
};

/// The texel that a position stands for on an axis of `size` texels; `size` itself stands for the border.
int resolve_edge(int position, int size, Wrap wrap);

/// Which old texels make each new one along one axis. Filter shape and edge handling exist only in this table.
struct Kernel {
    struct Tap {
        /// On the axis continued beyond its edges. One new texel's taps lie within `width` of each other.
        int position;
        /// As `resolve_edge` gives it.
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

/// An axis whose size stays is left exactly as it is.
Kernel make_kernel(int from, int to, const Filter& filter, Wrap wrap);

} // namespace smelt::texture

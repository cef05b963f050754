#pragma once

// Random motion, and a check of the bound that shares no arithmetic with the compiler's.

#include "animation/compress.hpp"

namespace smelt::test {

struct MotionShape {
    unsigned seed = 1;
    std::size_t joints = 12;
    std::size_t frames = 40;
    /// How far back a joint's parent may be: one makes a chain.
    std::size_t branching = 4;
    bool spins = false;
    bool flips_signs = false;
    /// Uneven, changing and partly negative.
    bool scales = false;
    std::uint32_t weights = 0;
};

animation::Motion random_motion(const MotionShape& shape);

animation::Precision even_precision(const animation::Motion& motion, double tolerance = 0.0001);

Bytes compress_to_file(const animation::Motion& motion, animation::Codec codec = animation::Codec::Adaptive,
                       double tolerance = 0.0001);

/// x, y, z; x, y, z, w; x, y, z.
using Row = std::array<double, 10>;
using Rows = std::vector<Row>;

Rows rows_of(std::span<const model::Transform> pose);
Rows sample_rows(const SmeltClip& clip, double time);

/// By joint: the largest displacement of the points 3 cm along its axes.
std::vector<double> displacements(std::span<const model::Joint> joints, const Rows& expected, const Rows& actual);

struct Errors {
    double on_frames = 0;
    double between_frames = 0;
};

Errors errors_of(const animation::Motion& motion, ByteView file);

} // namespace smelt::test

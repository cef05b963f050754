#pragma once

// How far a product strays from its motion, in doubles.

#include "animation/motion.hpp"
#include "model/math.hpp"

#include <smelt.h>

namespace smelt::animation {

/// A joint in the object's space.
struct Placement {
    glm::dmat3 axes;
    glm::dvec3 origin;

    /// Its longest axis.
    double stretch() const { return std::max({length(axes[0]), length(axes[1]), length(axes[2])}); }
};

void place(std::span<const model::Joint> joints, std::span<const Transform> pose, std::vector<Placement>& placed);

/// The farthest that the origin or a point of the shell lies from its counterpart.
double distance_between(const Placement& a, const Placement& b, double shell);

/// The worst place in a clip.
struct Stray {
    /// Of what is allowed there.
    double share = 0;
    double metres = 0;
    std::size_t joint = 0;
    std::size_t frame = 0;

    void note(double distance, double allowed, std::size_t at_joint, std::size_t at_frame) {
        // Written so that NaN counts as the worst.
        if (distance <= share * allowed) return;
        *this = {distance >= 0 ? distance / allowed : HUGE_VAL, distance, at_joint, at_frame};
    }
};

struct Measurement {
    /// Against the tolerances. It includes `rounding`.
    Stray on_frames;
    /// Halfway to the next frame, against twice the tolerances. Joints that flip, and those below, are left out.
    Stray between_frames;
    /// What positions lost when they became floats.
    Stray rounding;
    /// The largest error in metres, whatever is allowed there.
    Stray largest;
    /// The same for morph weights, where `joint` counts those.
    Stray weights;
};

/// Plays every frame and half-frame with the runtime's sampler.
Measurement measure(const Motion& motion, const Precision& precision, const SmeltClip& clip);

/// Between two motions of the same joints, against twice the tolerances: `halves` has a frame for each of the other's
/// half-frames.
Stray measure_resampling(const Motion& motion, const Motion& halves, const Precision& precision);

} // namespace smelt::animation

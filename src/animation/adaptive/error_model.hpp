#pragma once

// The second step: a linear model of how rounding moves the skeleton, four frames at a time.
//
// A small error in a translation or a rotation moves all below it rigidly, so a joint's error is a twist, which its
// children inherit. Components are rounded from the root down, and each first takes back what it can of the twist so
// far. How much is a least-squares problem on a tree, which Featherstone's articulated-body recursion solves in one
// pass from the tips up, with the points of the shells for masses. A shoulder then needs only the precision that the
// elbow can't make up for, and not what the fingertips would ask of it.

#include "animation/adaptive/components.hpp"
#include "runtime/src/wide.hpp"

namespace smelt::animation {

struct Twist {
    runtime::WideVector turn;
    /// Of the joint's origin.
    runtime::WideVector shift;
};

/// An animated component of a translation or a rotation.
struct Freedom {
    struct Frames {
        runtime::Lanes value;
        /// What one unit more adds to the turn, or to the shift.
        runtime::WideVector axis;
        /// Its product with a twist is how many units would best take that back.
        Twist gain;
    };

    int channel = 0;
    /// The sum of squared errors, in tolerances, that one unit leaves once the rest have made up for it.
    double stiffness = 0;
    std::vector<Frames> frames;
};

struct JointModel {
    struct Frames {
        /// From the parent's origin.
        runtime::WideVector arm;
        runtime::WideVector shell[3];
        /// What its components that aren't animated add.
        Twist drift;
    };

    std::vector<Frames> frames;
    /// In the order in which they are rounded.
    std::vector<Freedom> freedoms;
};

std::vector<JointModel> model_errors(const Motion& motion, const Precision& precision, const Components& components);

} // namespace smelt::animation

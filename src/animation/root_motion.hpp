#pragma once

#include "animation/motion.hpp"

namespace smelt::animation {

/// The first joint whose position changes or, failing that, whose rotation does, or else the first.
std::size_t likely_root(const Motion& motion);

/// Moves a joint's travel along the ground and, with `turns`, about Y, into a new last joint that starts at identity.
void extract_root_motion(Motion& motion, std::size_t joint, bool turns);

/// How far from the origin any joint gets, with its shell.
double reach_of(const Motion& motion, const Precision& precision);

} // namespace smelt::animation

#pragma once

#include "animation/motion.hpp"

namespace smelt::animation {

/// For each joint, the error in one channel alone that could use up its own tolerance or a descendant's.
std::vector<Thresholds> find_leverage(const Motion& motion, const Precision& precision);

/// For each joint, how many that `counts` lie on the longest line from a root to a tip through it; at least one.
std::vector<int> count_along_chains(const Motion& motion, const std::vector<bool>& counts);

} // namespace smelt::animation

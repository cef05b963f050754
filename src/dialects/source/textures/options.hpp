#pragma once

#include "base/options.hpp"

namespace smelt::source {

/// Mod Companion's `vtfOptions`, and the hidden `view`.
std::vector<Option> vtf_options();

} // namespace smelt::source

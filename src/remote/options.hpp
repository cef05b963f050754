#pragma once

#include "base/options.hpp"

namespace smelt::remote {

/// The keys of the table [remote], but for `properties`, which is a table of any texts.
std::vector<Option> options();

} // namespace smelt::remote

#pragma once

#include "base/options.hpp"

namespace smelt::dagor {

std::vector<Option> model_options();
std::vector<Option> skeleton_options();

} // namespace smelt::dagor

#pragma once

#include <string>
#include <vector>

namespace smelt::os {

/// Where running `name` looks for it, in order: along PATH, unless it has a slash.
std::vector<std::string> places_of_program(const std::string& name);

} // namespace smelt::os

#pragma once

#include <string>
#include <vector>

namespace smelt::script {

/// The prerequisites of every rule in a Makefile-style depfile, sorted and without repeats.
/// Throws Error for a line that is no rule.
std::vector<std::string> read_depfile(std::string_view text);

} // namespace smelt::script

#pragma once

#include "base/error.hpp"

#include <span>
#include <vector>

namespace smelt::shader {

/// The errors and warnings in a log of glslang's. Each place's file is the label that glslang was given.
std::vector<Diagnostic> parse_log(std::string_view log);

/// One error at the place of the first of `errors`, whose message goes on to list the others.
Error combine_errors(std::span<const Diagnostic> errors);

} // namespace smelt::shader

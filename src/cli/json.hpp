#pragma once

#include "cli/commands.hpp"
#include "front/json.hpp"

namespace smelt::cli {

/// On standard output, in one line.
void print_json(const Json& json);

/// On standard output, as indented lines for people.
void print_outline(const Json& object, const std::string& indent = "");

} // namespace smelt::cli

#pragma once

#include "base/options.hpp"
#include "front/json.hpp"

namespace smelt::cli {

/// The JSON Schema of what Option::accept takes. `address` is where the result will stand, for an option whose tables
/// hold that option again. With `captures`, a text with a `$1` passes for any value.
front::Json option_schema(const Option& option, const std::string& address = {}, bool captures = false);

/// A table with no other keys than these.
front::Json table_schema(front::Json properties);

/// Each option's schema under its name.
front::Json properties_for(std::span<const Option> options);

/// A text with a `$1` or its kin.
front::Json capture_schema();

} // namespace smelt::cli

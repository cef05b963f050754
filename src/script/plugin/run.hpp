#pragma once

#include "engine/context.hpp"
#include "script/plugin/table.hpp"

namespace smelt::script::plugin {

/// Runs a loaded part. No exception passes through the plugin: what the context throws is held until it has returned.
void run_part(const Part& part, engine::Context& context);

} // namespace smelt::script::plugin

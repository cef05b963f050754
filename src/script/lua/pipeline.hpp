#pragma once

#include "script/lua/plan.hpp"

namespace smelt::script::lua {

/// One action of a rule: reads the asset's inputs, runs the stages in order and emits what the last one gives.
void run_plan(engine::Context& context, const Plan& plan, engine::Compilers compilers, const engine::Loader& load);

} // namespace smelt::script::lua

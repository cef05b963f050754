#pragma once

#include "engine/context.hpp"

namespace smelt::dagor {

/// Joins the models, prunes their nodes, and stores those that are left breadth first, below a root with no name.
void compile_skeleton(engine::Context& context);

} // namespace smelt::dagor

#pragma once

#include "engine/context.hpp"

namespace smelt::dagor {

void compile_model(engine::Context& context);

} // namespace smelt::dagor

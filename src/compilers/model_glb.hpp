#pragma once

#include "engine/context.hpp"
#include "model/scene.hpp"

namespace smelt::compilers {

/// A GLB of the whole scene, with every image that can be found inside it.
Bytes compile_glb(engine::Context& context, model::Scene scene);

} // namespace smelt::compilers

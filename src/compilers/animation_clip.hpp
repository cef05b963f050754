#pragma once

#include "animation/file/clip.hpp"
#include "engine/context.hpp"

namespace smelt::compilers {

/// Cuts, shapes and compresses the take in the context's inputs, as its settings say.
animation::Clip make_clip(engine::Context& context);

} // namespace smelt::compilers

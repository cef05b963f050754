#pragma once

#include "engine/compiler.hpp"

namespace smelt::cryengine {

/// "cry_model": Collada and FBX to .cgf, .chr, .skin, .mtl and .i_caf. Options: `big_endian`, `embedded_images`.
engine::Compiler model_compiler();

/// "cry_animation": .i_caf to .caf, as its .animsettings says. Options: `big_endian`, and `source_root` and
/// `config_folder`, which both start at the source's folder.
engine::Compiler animation_compiler();

} // namespace smelt::cryengine

#pragma once

// Their options are named as the BLK keys are. Every `fname` and `skel_file` starts at the source's folder.

#include "engine/compiler.hpp"

namespace smelt::dagor {

/// "dagor_model", for a rendInst or, with the option `dynamic`, a dynModel: NAME.mesh and NAME/MATERIAL.material. Its
/// source is the first level's file. It asks the project for textures and for its skeleton by their assets' names.
engine::Compiler model_compiler();

/// "dagor_skeleton": NAME.skeleton, from the source and the models that are attached to it.
engine::Compiler skeleton_compiler();

} // namespace smelt::dagor

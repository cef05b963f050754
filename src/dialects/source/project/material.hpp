#pragma once

#include "engine/compiler.hpp"

namespace smelt::source {

/// Of patches that include patches, as in the engine.
constexpr std::size_t max_patch_depth = 10;

/// The subject is a file from the root. The answer is empty, or the name of the asset that makes it or is it, a zero
/// byte, and that asset's source.
constexpr std::string_view game_file_topic = "the asset behind";
/// Or else this, for a product that no asset makes any more.
constexpr std::string_view doomed_game_file = "-";

/// The type "source_material", which checks a VMT and tracks what it refers to. Its hidden options are `game`, the
/// mod's folder from the root, and `texture_keys`, further parameters that name textures.
engine::Compiler material_compiler();

} // namespace smelt::source

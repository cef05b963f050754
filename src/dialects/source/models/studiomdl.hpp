#pragma once

#include "engine/compiler.hpp"

#include <array>

namespace smelt::source {

/// What follows a model's stem in the names of the files that some branch of studiomdl writes.
constexpr std::array<std::string_view, 9> model_file_endings{".mdl",    ".vvd",      ".vtx", ".dx90.vtx", ".dx80.vtx",
                                                             ".sw.vtx", ".xbox.vtx", ".phy", ".ani"};

/// The type "source_model", whose source is a QC file. Its hidden options are `command`, the words that start
/// studiomdl; `game`, the mod's folder from the root; and `mod`, the same from the output folder.
engine::Compiler model_compiler();

} // namespace smelt::source

#pragma once

#include "engine/compiler.hpp"

#include <nlohmann/json_fwd.hpp>

namespace smelt::compilers {

/// `model`, and the internal compilers that it derives:
///
///   model ─┬─ skeleton
///          ├─ animation ── animation links ── clip, for each
///          ├─ model geometry ── model links ── mesh
///          └─ model materials ─┬─ materials
///                              └─ texture, for each embedded image
///
/// Only the links and `model materials` know the asset's name and the project, so a moved model isn't compiled
/// again.
std::vector<engine::Compiler> model_compilers();

/// Describes a model's source or a skeleton; nothing for other files. Throws Error if the file is broken.
std::optional<nlohmann::ordered_json> describe_model(const std::string& path, ByteView file);

} // namespace smelt::compilers

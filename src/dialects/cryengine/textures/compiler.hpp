#pragma once

#include "dialects/cryengine/textures/facts.hpp"
#include "dialects/cryengine/textures/keys.hpp"
#include "dialects/cryengine/textures/presets.hpp"
#include "engine/compiler.hpp"

namespace smelt::cryengine {

/// The type "cry_texture". It takes the file's settings from the action's arguments, else from `<name>.exportsettings`,
/// else from the TIFF, and asks `preset_topic` for the rest. The asset's name must end in the source's file name.
///
/// With `view = "engine"` the products are `<stem>.dds`, then its split mips, attached alpha and `<stem>_diff.dds` as
/// they apply. The views "result", "reference" and "source" give one ordinary `<stem>.ktx2` each: the product's very
/// blocks, the same chain uncompressed, and the source's top level. Every view but "source" notes TextureFacts.
engine::Compiler texture_compiler();

} // namespace smelt::cryengine

#pragma once

#include "engine/compiler.hpp"

namespace smelt::dagor {

/// The type "dagor_tex", for assets of the class `tex`. Its options are named as their BLK keys, and its one product is
/// `<stem>.dds`, whose metadata has all that a .dxp.bin pack says of a texture.
///
/// The hidden option `view` gives previews under the same name: "result" is the product, "reference" its levels
/// uncompressed, and "source" the source's top level.
engine::Compiler texture_compiler();

} // namespace smelt::dagor

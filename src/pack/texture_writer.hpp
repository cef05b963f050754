#pragma once

// Dagor's .dxp.bin packs, which hold only textures.

#include "pack/writer.hpp"

namespace smelt::pack {

/// Textures that the file at `path` has already are copied from it, and if it has just these it is left alone.
/// Throws Error for an item that is no DDS file, and for a pack over the format's 2000 MiB.
Written write_texture_pack(const std::string& path, std::span<const Item> items);

/// A pack of the textures that the one at `base` lacks or has otherwise; of all, if that is empty. The format can't
/// take a texture away. `whole` may name a pack of all the items, to copy from.
Written write_texture_patch(const std::string& path, std::span<const Item> items, const std::string& base,
                            const std::string& whole);

} // namespace smelt::pack

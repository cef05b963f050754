#pragma once

// The runtime's reader of Dagor's .dxp.bin packs, for tools.

#include "pack/reader.hpp"
#include "runtime/src/texture_pack.hpp"

namespace smelt::pack {

/// Whatever is wrong with the file throws Error.
class TextureReader : public OpenPack {
public:
    explicit TextureReader(std::string path);

    const runtime::TexturePack& pack() const { return pack_; }

    Bytes read_dds(const runtime::PackedTexture& packed) const;
    Bytes stored_bytes(const runtime::PackedTexture& packed) const;

    /// Those that the runtime can't read count as faults unless they are excused.
    void verify(bool excuse_unsupported = false) const;

private:
    runtime::TexturePack pack_{runtime::default_allocator()};
};

/// Goes by its first bytes.
bool is_texture_pack(const std::string& path);

/// Writes each texture as a DDS file, and otherwise works as it does for Smelt's packs.
std::vector<std::string> unpack(const TextureReader& reader, const std::string& folder);

} // namespace smelt::pack

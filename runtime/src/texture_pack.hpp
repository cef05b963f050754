#pragma once

#include "ddsx.hpp"
#include "pack_file.hpp"

namespace smelt::runtime {

struct PackedTexture {
    /// "wall.dds"
    const char* product;
    /// As the pack has it: "wall*?ac".
    const char* stored_name;
    DdsxHeader header;
    DxpRecord record;

    /// Fails for what `TexturePack::read_dds` can't give.
    SmeltStatus describe(DagorTexture& texture) const;
};

/// One .dxp.bin, of version 2 or 3. Opening checks the directory, and each texture is checked when it is used.
class TexturePack {
public:
    /// In bytes, with the sampler's settings.
    static constexpr std::size_t longest_name = 1023;

    explicit TexturePack(const SmeltAllocator& allocator)
        : allocator_(allocator), own_directory_(allocator), textures_(allocator), products_(allocator) {}

    static bool is_one(const PackFile& file);

    /// Call it once. The file must outlive this.
    SmeltStatus open(const PackFile& file);

    std::uint32_t version() const { return version_; }

    /// By product. The engine's placeholders, which have no texels, are left out.
    const PackedTexture* begin() const { return reinterpret_cast<const PackedTexture*>(textures_.data()); }
    const PackedTexture* end() const { return begin() + count_; }

    /// In any case of ASCII's letters. Null if there is none.
    const PackedTexture* find(const char* product) const;

    /// Its DDSx data, inflated. `spare` may come to hold it.
    SmeltStatus read_data(const PackedTexture& packed, Memory& spare, const std::uint8_t*& data) const;

    /// The whole DDS file, whose size `describe` tells.
    SmeltStatus read_dds(const PackedTexture& packed, std::uint8_t* file) const;

    /// Reads every texture that it can. Only zstd's frames may have a checksum.
    SmeltStatus verify() const;

private:
    SmeltStatus list_textures(const std::uint8_t* directory, const DxpHeader& header);
    SmeltStatus name_products();

    SmeltAllocator allocator_;
    const PackFile* file_ = nullptr;
    std::uint32_t version_ = 0;
    std::uint32_t count_ = 0;
    Memory own_directory_, textures_, products_;
};

} // namespace smelt::runtime

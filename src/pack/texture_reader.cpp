#include "pack/texture_reader.hpp"

#include "base/paths.hpp"
#include "os/files.hpp"

namespace smelt::pack {

using runtime::PackedTexture;

TextureReader::TextureReader(std::string path) : OpenPack(std::move(path)) {
    expect_ok(pack_.open(file()));
}

Bytes TextureReader::read_dds(const PackedTexture& packed) const {
    runtime::DagorTexture texture;
    expect_ok(packed.describe(texture), packed.product);
    Bytes dds(texture.header_size() + texture.texels_size());
    expect_ok(pack_.read_dds(packed, dds.data()), packed.product);
    return dds;
}

Bytes TextureReader::stored_bytes(const PackedTexture& packed) const {
    const std::uint8_t* start = file().bytes() + packed.record.offset;
    return {start, start + packed.record.stored_size};
}

void TextureReader::verify(bool excuse_unsupported) const {
    for (const PackedTexture& packed : pack_) {
        runtime::Memory spare(runtime::default_allocator());
        const std::uint8_t* data = nullptr;
        const SmeltStatus status = pack_.read_data(packed, spare, data);
        if (!excuse_unsupported || status.code != SMELT_UNSUPPORTED) expect_ok(status, packed.product);
    }
}

bool is_texture_pack(const std::string& path) {
    return as_text(os::InputFile(path).read_at(0, 4)) == "DxP2";
}

std::vector<std::string> unpack(const TextureReader& reader, const std::string& folder) {
    std::vector<std::string> names;
    for (const PackedTexture& packed : reader.pack()) names.emplace_back(packed.product);
    make_folder_for(names, folder);
    for (const PackedTexture& packed : reader.pack())
        os::write_file(join_path(folder, packed.product), reader.read_dds(packed));
    return names;
}

} // namespace smelt::pack

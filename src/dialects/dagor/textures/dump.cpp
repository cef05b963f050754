#include "dialects/dagor/textures/dump.hpp"

#include "dialects/dagor/textures/options.hpp"
#include "pack/texture_reader.hpp"

#include <nlohmann/json.hpp>

namespace smelt::dagor {
namespace {

using Json = nlohmann::ordered_json;
using runtime::DagorTexture;
using runtime::DdsxHeader;

std::string word_at(std::span<const std::string_view> words, std::size_t position) {
    return std::string(position < words.size() ? words[position] : "unknown");
}

Json describe(const DagorTexture& texture) {
    const SmeltDagorRecord& record = texture.record;
    const auto address = [&](int axis) { return word_at(address_words, texture.address(axis) - SMELT_DAGOR_WRAP); };
    return {{"fmt", texture.format->name},
            {"gamma", record.gamma / double{runtime::gamma_scale}},
            {"addrU", address(0)},
            {"addrV", address(1)},
            {"mqMip", texture.medium_mip},
            {"lqMip", texture.low_mip},
            {"aniFunc", word_at(anisotropy_words, record.anisotropy_function)},
            {"anisotropy", record.anisotropy_factor},
            {"rtMipGen", record.mip_filter != SMELT_DAGOR_STORED_MIPS}};
}

Json describe(const runtime::PackedTexture& packed) {
    constexpr std::array<std::string_view, 5> compressions{"none", "zstd", "7zip", "oodle", "zlib"};
    const DdsxHeader& header = packed.header;
    DagorTexture texture;
    const bool is_known = read_ddsx_header(header, packed.stored_name, texture).code == SMELT_OK;
    Json json{{"name", packed.product},
              {"size", is_known ? texture.header_size() + texture.texels_size() : header.size},
              {"stored_size", packed.record.stored_size},
              {"offset", packed.record.offset},
              {"type", "texture"},
              {"stored_name", packed.stored_name},
              {"compression", word_at(compressions, header.flags / DdsxHeader::zstd)},
              {"width", header.width},
              {"height", header.height},
              {"mips", header.levels}};
    if (is_known) json.update(describe(texture));
    return json;
}

} // namespace

std::optional<Json> describe_texture_settings(ByteView file) {
    DagorTexture texture;
    const std::uint8_t* texels = nullptr;
    if (!runtime::has_dagor_record(file.data(), file.size()) ||
        read_dagor_texture(file.data(), file.size(), texture, texels).code != SMELT_OK) {
        return std::nullopt;
    }
    return describe(texture);
}

Json describe_texture_pack(const std::string& path) {
    const pack::TextureReader reader(path);
    reader.verify(/*excuse_unsupported=*/true);
    Json json{{"kind", "pack"}, {"container", "dxp"}, {"version", reader.pack().version()}, {"entries", Json::array()}};
    for (const runtime::PackedTexture& packed : reader.pack()) json["entries"].push_back(describe(packed));
    return json;
}

} // namespace smelt::dagor

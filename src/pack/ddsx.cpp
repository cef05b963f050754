#include "pack/ddsx.hpp"

#include "base/byte_io.hpp"
#include "base/paths.hpp"
#include "runtime/src/texture_pack.hpp"

#include <fmt/core.h>

namespace smelt::pack {
namespace {

using runtime::DagorTexture;

/// As TextureMetaData::encode has it, in the engine's texMetaData.cpp. What repeats the part before is left out.
std::string sampler_settings(const DagorTexture& texture) {
    const DagorTexture usual;
    const SmeltDagorRecord& record = texture.record;
    std::string text;
    if (record.address != usual.record.address) {
        std::string letters;
        for (int axis = 0; axis < 3; ++axis)
            letters += std::string_view(runtime::address_letters).at(texture.address(axis) - 1);
        while (letters.size() > 1 && letters.back() == letters[letters.size() - 2]) letters.pop_back();
        text += 'a' + letters;
    }
    if (texture.medium_mip != usual.medium_mip || texture.low_mip != usual.low_mip)
        text += fmt::format("q0-{}", texture.medium_mip);
    if (texture.low_mip != usual.low_mip) text += fmt::format("-{}", texture.low_mip);
    if (record.anisotropy_function != SMELT_DAGOR_MUL || record.anisotropy_factor != 1) {
        text += fmt::format("n{}{}", std::string_view(runtime::anisotropy_letters).at(record.anisotropy_function),
                            record.anisotropy_factor);
    }
    return text;
}

std::string stored_name(std::string_view product, const DagorTexture& texture) {
    if (extension_of(product) != ".dds" || product.find_first_of("*?") != product.npos)
        throw Error("a .dxp.bin holds only NAME.dds, with no '*' or '?' in the name");
    std::string name(without_extension(product));
    // Only ASCII, which is all that the runtime folds.
    for (char& c : name) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    const std::string settings = sampler_settings(texture);
    name += settings.empty() ? "*" : "*?" + settings;
    if (name.size() > runtime::TexturePack::longest_name) throw Error("the name is too long for a .dxp.bin");
    return name;
}

} // namespace

Ddsx to_ddsx(std::string_view product, ByteView dds) {
    DagorTexture texture;
    const std::uint8_t* texels = nullptr;
    const SmeltStatus status = read_dagor_texture(dds.data(), dds.size(), texture, texels);
    if (status.code != SMELT_OK) throw Error(fmt::format("it can't go into a .dxp.bin: {}", status.message));
    if (texture.texels_size() > INT32_MAX) throw Error("it is too large for a .dxp.bin");

    Ddsx ddsx{stored_name(product, texture), ddsx_header_of(texture), Bytes(texture.texels_size())};
    for_each_image(texture, ddsx.header, [&](std::size_t in_dds, std::size_t in_data, std::size_t size) {
        std::copy_n(texels + in_dds, size, &ddsx.data[in_data]);
    });
    const SmeltDagorRecord& record = texture.record;
    const std::array floats{record.gamma / runtime::gamma_scale, record.kaiser_alpha / runtime::kaiser_alpha_scale,
                            record.kaiser_stretch / runtime::kaiser_stretch_scale};
    for (const float value : std::span(floats).first(ddsx.header.trailing_floats())) append_value(ddsx.data, value);
    return ddsx;
}

} // namespace smelt::pack

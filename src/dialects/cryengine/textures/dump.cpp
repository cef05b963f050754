#include "dialects/cryengine/textures/dump.hpp"

#include "base/byte_io.hpp"
#include "dialects/cryengine/textures/dds_header.hpp"
#include "dialects/cryengine/textures/pixel_format.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace smelt::cryengine {
namespace {

using Json = nlohmann::ordered_json;
using Chunks = std::map<std::string_view, ByteView>;

constexpr auto flag_names = std::to_array<std::pair<std::uint32_t, const char*>>({
    {dds_flag::cubemap, "cubemap"},
    {dds_flag::volume, "volume"},
    {dds_flag::decal, "decal"},
    {dds_flag::greyscale, "greyscale"},
    {dds_flag::never_reduced, "never_reduced"},
    {dds_flag::single_file, "single_file"},
    {dds_flag::attached_alpha, "attached_alpha"},
    {dds_flag::srgb, "srgb"},
    {dds_flag::renormalized, "renormalized"},
    {dds_flag::split, "split"},
});

/// Nothing unless `bytes` are chunks and then the end's mark, exactly.
std::optional<Chunks> read_chunks(ByteView bytes) {
    // Far more than any trailer has; it keeps the search for one linear.
    constexpr int most_chunks = 64;
    Chunks chunks;
    ByteReader reader(bytes);
    for (int i = 0; i < most_chunks && reader.remaining() >= 8; ++i) {
        const std::string_view tag = as_text(reader.take(4));
        const auto size = reader.read<std::uint32_t>();
        if (size > reader.remaining()) return std::nullopt;
        chunks[tag] = reader.take(size);
    }
    return as_text(reader.take(reader.remaining())) == dds_tag::end ? std::optional(chunks) : std::nullopt;
}

/// Searched for, since where the texels end is unknown in a format that Smelt doesn't have.
std::optional<Chunks> find_trailer(ByteView bytes) {
    const std::string_view text = as_text(bytes);
    if (!text.ends_with(dds_tag::end)) return std::nullopt;
    for (auto at = text.find(dds_tag::trailer); at != text.npos; at = text.find(dds_tag::trailer, at + 1)) {
        if (auto chunks = read_chunks(bytes.subspan(at + dds_tag::trailer.size()))) return chunks;
    }
    return std::nullopt;
}

std::string name_of_unknown(const texture::DdsPixelFormat& pixels, const std::optional<Dx10Header>& dx10) {
    if (dx10) return fmt::format("DXGI {}", dx10->dxgi_format);
    if (!(pixels.flags & texture::DdsPixelFormat::has_code)) return fmt::format("{}-bit", pixels.bit_count);
    const auto letters = std::bit_cast<std::array<char, 4>>(pixels.code);
    const bool printable = std::ranges::all_of(letters, [](char letter) { return letter >= ' ' && letter <= '~'; });
    return printable ? std::string(letters.data(), letters.size()) : fmt::format("D3DFORMAT {}", pixels.code);
}

Json describe_flags(std::uint32_t flags) {
    Json names = Json::array();
    for (const auto& [flag, name] : flag_names) {
        if (flags & flag) names.push_back(name);
        flags &= ~flag;
    }
    if (flags != 0) names.push_back(fmt::format("{:#x}", flags));
    return names;
}

/// How many of the smallest levels this file holds.
int levels_present(const DdsHeader& header, int levels) {
    if (!(header.flags & dds_flag::split)) return levels;
    return std::min(levels, std::max<int>(header.persistent_mips, least_persistent_mips));
}

std::optional<Json> describe(ByteView file, bool is_attached) {
    const bool has_magic = as_text(file).starts_with(dds_tag::magic);
    ByteReader reader(file.subspan(has_magic ? dds_tag::magic.size() : 0));
    if (reader.remaining() < sizeof(DdsHeader)) return std::nullopt;
    auto header = reader.read<DdsHeader>();
    const bool is_marked = header.mark == DdsHeader::crytek_mark;
    if (header.size != sizeof header || (!has_magic && !is_marked)) return std::nullopt;
    const auto trailer = find_trailer(file);
    if (!is_marked && !trailer && !is_attached) return std::nullopt;
    // Other tools keep other things in the reserved fields.
    if (!is_marked) header.flags = 0;

    std::optional<Dx10Header> dx10;
    if (header.pixel_format.code == Dx10Header::code) dx10 = reader.read<Dx10Header>();
    const PixelFormat* format = dx10 ? find_pixel_format(dx10->dxgi_format) : find_pixel_format(header.pixel_format);
    const bool cube = header.caps2 & DdsHeader::caps2_cube;
    texture::Layout layout = texture::checked_shape(header.width, header.height, header.mip_count, 0, cube);
    const int present = levels_present(header, layout.levels);
    if (format) {
        layout.format = format->texels;
        for (int level = layout.levels - present; level < layout.levels; ++level) {
            reader.take(layout.level_size(level) * layout.slices());
        }
    }

    const bool is_srgb = header.flags & dds_flag::srgb || (dx10 && format && dx10->dxgi_format != format->dxgi);
    Json json;
    json["kind"] = "texture";
    json["container"] = "cryengine dds";
    json["width"] = layout.extent.width;
    json["height"] = layout.extent.height;
    json["mips"] = layout.levels;
    json["format"] = format ? std::string(format->name) : name_of_unknown(header.pixel_format, dx10);
    json["colorspace"] = is_srgb ? "srgb" : "linear";
    json["shape"] = cube ? "cube" : header.flags & dds_flag::volume ? "volume" : "2d";
    json["flags"] = describe_flags(header.flags);
    if (header.flags & dds_flag::split) json["persistent_mips"] = present;
    if (trailer && trailer->contains(dds_tag::average_color)) {
        const auto bgra = ByteReader(trailer->at(dds_tag::average_color)).read<std::array<std::uint8_t, 4>>();
        json["average_color"] = std::array{bgra[2], bgra[1], bgra[0], bgra[3]};
    }
    if (trailer && trailer->contains(dds_tag::attached_alpha) && !is_attached) {
        auto alpha = describe(trailer->at(dds_tag::attached_alpha), true);
        if (!alpha) throw Error("the attached alpha isn't a DDS image");
        json["attached_alpha"] = std::move(*alpha);
    }
    return json;
}

} // namespace

std::optional<Json> describe_extended_dds(ByteView file) {
    return describe(file, false);
}

} // namespace smelt::cryengine

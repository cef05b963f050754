#include "dialects/cryengine/textures/dds_writer.hpp"

#include "base/byte_io.hpp"
#include "dialects/cryengine/textures/dds_header.hpp"

namespace smelt::cryengine {
namespace {

void append_headers(Bytes& out, const Encoded& image, std::uint32_t flags, bool prefers_dx10) {
    const texture::Layout& layout = image.layout;
    const bool is_srgb = layout.colorspace == texture::Colorspace::Srgb;
    const bool is_dx10 = image.format->needs_dx10() || (prefers_dx10 && image.format->dxgi != 0);

    DdsHeader header{.flags = flags | (is_srgb ? dds_flag::srgb : 0), .brightness = image.brightness};
    header.height = layout.extent.height;
    header.width = layout.extent.width;
    header.pixel_format = image.format->legacy;
    if (is_dx10) header.pixel_format = {.flags = texture::DdsPixelFormat::has_code, .code = Dx10Header::code};
    header.persistent_mips = std::min(layout.levels, least_persistent_mips);
    header.block_width = info(layout.format).block_width;
    header.block_height = info(layout.format).block_height;
    if (layout.levels > 1) {
        header.fields |= DdsHeader::has_mip_count;
        header.mip_count = layout.levels;
        header.caps |= DdsHeader::caps_complex | DdsHeader::caps_mipmap;
    }
    if (layout.cube) {
        header.flags |= dds_flag::cubemap;
        header.caps |= DdsHeader::caps_complex;
        header.caps2 = DdsHeader::caps2_cube | DdsHeader::caps2_all_faces;
    }
    append_value(out, header);
    if (!is_dx10) return;
    append_value(out, Dx10Header{.dxgi_format = image.format->dxgi + (is_srgb ? 1 : 0),
                                 .flags = layout.cube ? Dx10Header::flag_cube : 0,
                                 .array_size = static_cast<std::uint32_t>(layout.slices())});
}

void append_levels(Bytes& out, const Encoded& image, int first, int count) {
    for (const std::vector<Bytes>& face : image.images) {
        for (const Bytes& level : std::span(face).subspan(first, count)) append(out, level);
    }
}

void append_chunk(Bytes& out, std::string_view tag, ByteView data) {
    append(out, as_bytes(tag));
    append_value(out, static_cast<std::uint32_t>(data.size()));
    append(out, data);
}

Bytes whole_file(const Encoded& image, std::uint32_t flags, bool prefers_dx10, ByteView attached_file) {
    Bytes file = to_bytes(dds_tag::magic);
    append_headers(file, image, flags, prefers_dx10);
    append_levels(file, image, 0, image.layout.levels);
    append(file, as_bytes(dds_tag::trailer));
    const auto [red, green, blue, alpha] = image.average_color;
    append_chunk(file, dds_tag::average_color, std::array{blue, green, red, alpha});
    if (!attached_file.empty()) append_chunk(file, dds_tag::attached_alpha, attached_file);
    append(file, as_bytes(dds_tag::end));
    return file;
}

/// The header's file, then one for each larger level, from the smallest up.
void add_split_files(std::vector<DdsFile>& files, const Encoded& image, std::uint32_t flags, bool prefers_dx10,
                     bool is_alpha) {
    const int streamed = image.layout.levels - least_persistent_mips;
    DdsFile head = is_alpha ? DdsFile{".a"} : DdsFile{"", to_bytes(dds_tag::magic)};
    append_headers(head.bytes, image, flags, prefers_dx10);
    append_levels(head.bytes, image, streamed, least_persistent_mips);
    files.push_back(std::move(head));
    for (int number = 1; number <= streamed; ++number) {
        files.push_back({'.' + std::to_string(number) + (is_alpha ? "a" : "")});
        append_levels(files.back().bytes, image, streamed - number, 1);
    }
}

} // namespace

std::vector<DdsFile> write_extended_dds(const Encoded& color, const std::optional<Encoded>& attached_alpha,
                                        std::uint32_t flags) {
    if (color.layout.levels <= least_persistent_mips) flags &= ~dds_flag::split;
    const std::uint32_t alpha_flags = flags & (dds_flag::decal | dds_flag::never_reduced | dds_flag::split);
    if (attached_alpha) flags |= dds_flag::attached_alpha;
    const bool is_dx10 = color.format->needs_dx10();

    std::vector<DdsFile> files;
    if (flags & dds_flag::split) {
        add_split_files(files, color, flags, is_dx10, false);
        if (attached_alpha) add_split_files(files, *attached_alpha, alpha_flags, is_dx10, true);
    } else {
        const Bytes attached = attached_alpha ? whole_file(*attached_alpha, alpha_flags, is_dx10, {}) : Bytes();
        files.push_back({"", whole_file(color, flags, is_dx10, attached)});
    }
    return files;
}

} // namespace smelt::cryengine

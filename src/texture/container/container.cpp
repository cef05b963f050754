#include "texture/container/container.hpp"

#include "texture/container/dds.hpp"
#include "texture/container/dds_formats.hpp"
#include "texture/container/ktx2.hpp"
#include "texture/container/metadata_record.hpp"
#include "texture/container/png.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_formats.hpp"
#include "texture/read/readers.hpp"

#include <fmt/core.h>
#include <libdeflate.h>
#include <zstd.h>

#include <cassert>

namespace smelt::texture {
namespace {

BlankFile blank_file(const Layout& layout, const ContainerOptions& options) {
    assert(can_hold(options.container, layout.format));
    if (options.container == Container::Dds) return blank_dds(layout, options.legacy_header);
    if (options.container == Container::Ktx2) return blank_ktx2(layout);
    assert(options.container == Container::Vtf || (layout.levels == 1 && layout.slices() == 1));
    // The others can't be written in place, so this is only the texels.
    BlankFile file{Bytes(layout.total_size())};
    std::size_t end = 0;
    for (int i = 0; i < layout.levels * layout.slices(); ++i) {
        end += file.slots.emplace_back(Slot{end, layout.level_size(i / layout.slices())}).size;
    }
    return file;
}

} // namespace

std::string_view name_of(Container container) {
    return std::array{"dds", "ktx2", "png", "vtf"}.at(static_cast<std::size_t>(container));
}

bool can_hold(Container container, Format format) {
    if (container == Container::Dds) return dxgi_number(format, Colorspace::Linear).has_value();
    if (container == Container::Vtf) return find_vtf_format(format) != nullptr;
    return container == Container::Ktx2 || png_holds(format);
}

TextureWriter::TextureWriter(const Layout& layout, const ContainerOptions& options)
    : layout_(layout), options_(options), file_(blank_file(layout, options)) {}

std::span<std::uint8_t> TextureWriter::image(int level, int slice) {
    assert(level < layout_.levels && slice < layout_.slices());
    const Slot slot = file_.slots[level * layout_.slices() + slice];
    return std::span(file_.bytes).subspan(slot.offset, slot.size);
}

Bytes TextureWriter::finish(const Metadata& metadata) && {
    Bytes file = std::move(file_.bytes);
    if (options_.container == Container::Png) return write_png(file, layout_, metadata);
    if (options_.container == Container::Vtf) {
        std::vector<ByteView> images;
        images.reserve(file_.slots.size());
        for (const Slot slot : file_.slots) images.emplace_back(&file[slot.offset], slot.size);
        return write_vtf(images, layout_, options_.vtf, metadata);
    }
    std::ranges::copy(pack_metadata(metadata), &file[file_.metadata_offset]);
    if (options_.container == Container::Ktx2 && options_.zstd_level != 0) {
        return supercompress_ktx2(file, options_.zstd_level);
    }
    return file;
}

bool is_texture_file(ByteView file) {
    return is_dds(file) || is_ktx2(file) || is_vtf(file);
}

TextureFile read_texture(ByteView file) {
    if (is_dds(file)) return read_dds(file);
    if (is_ktx2(file)) return read_ktx2(file);
    if (is_vtf(file)) return read_vtf(file);
    throw Error("the file isn't a DDS, KTX2 or VTF texture");
}

std::optional<Layout> peek_texture(const ReadAt& file) noexcept {
    try {
        const Bytes start = file(0, signature_size);
        if (!is_texture_file(start)) return std::nullopt;
        return is_dds(start) ? peek_dds(file) : is_ktx2(start) ? peek_ktx2(file) : peek_vtf(file);
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

std::optional<Metadata> read_metadata(ByteView file) {
    try {
        if (is_dds(file)) return dds_metadata(file);
        if (is_ktx2(file)) return ktx2_metadata(file);
        return is_png(file) ? png_metadata(file) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string writer_versions() {
    return fmt::format("zstd {} libdeflate {}", ZSTD_versionString(), LIBDEFLATE_VERSION_STRING);
}

} // namespace smelt::texture

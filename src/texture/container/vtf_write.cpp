#include "base/byte_io.hpp"
#include "base/parallel.hpp"
#include "texture/codec/decode.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_flags.hpp"
#include "texture/container/vtf_formats.hpp"
#include "texture/container/vtf_header.hpp"
#include "texture/filter/mips.hpp"
#include "texture/read/readers.hpp"
#include "texture/strips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cassert>
#include <utility>

namespace smelt::texture {
namespace {

using namespace vtf;
using Tag = VtfResource::Tag;

constexpr int largest_thumbnail = 16;

/// The engine's own curve, where others use sRGB's.
constexpr double engine_gamma = 2.2;

Filtering as_the_engine_sees(Format format) {
    return {.colorspace = Colorspace::Linear,
            .alpha_weighted = false,
            .gamma = info(format).depth == Depth::F32 ? 0 : engine_gamma};
}

std::array<float, 3> reflectivity_of(std::span<const ByteView> images, const Layout& layout) {
    const auto rows = static_cast<float>(layout.extent.height * layout.slices());
    Texel mean{};
    for (const ByteView image : images.first(layout.slices())) {
        decode_in_strips(image, layout.format, layout.extent, [&](int, PixelView strip) {
            mean += mean_texel(strip, as_the_engine_sees(layout.format)) * (static_cast<float>(strip.height) / rows);
        });
    }
    return {mean[0], mean[1], mean[2]};
}

int thumbnail_level(Extent top) {
    int level = 0;
    while (std::max(top.width, top.height) >> level > largest_thumbnail) ++level;
    return level;
}

Bytes make_thumbnail(std::span<const ByteView> images, const Layout& layout, Extent extent) {
    const int level = std::min(thumbnail_level(layout.extent), layout.levels - 1);
    const auto [width, height] = mip_extent(layout.extent, level);
    const Bytes pixels = decode(images[level * layout.slices()], layout.format, width, height);
    const Image small =
        resize({pixels.data(), width, height, info(layout.format).depth}, extent, as_the_engine_sees(layout.format));
    Bytes blocks(encoded_size(Format::Bc1, extent.width, extent.height));
    encode_in_strips(small.view(), Format::Bc1, {}, blocks);
    return blocks;
}

std::uint32_t flags_for(const Layout& layout, const VtfFormat& format, const VtfOptions& options,
                        const Metadata& metadata) {
    using namespace vtf_flag;
    const auto clamps = [](Wrap wrap) { return wrap == Wrap::Clamp || wrap == Wrap::Border; };
    std::uint32_t flags = options.flags;
    if (clamps(metadata.wrap_x)) flags |= clamp_s;
    if (clamps(metadata.wrap_y)) flags |= clamp_t;
    if (metadata.wrap_x == Wrap::Border || metadata.wrap_y == Wrap::Border) flags |= border;
    if (metadata.nearest) flags |= point_sample;
    if (metadata.anisotropy > 1) flags |= anisotropic;
    if (layout.cube) flags |= cube;
    if (layout.levels == 1 && full_level_count(layout.extent) > 1) flags |= no_mip;
    if (layout.colorspace == Colorspace::Srgb && options.marks_srgb) flags |= srgb(options.version);
    // The flag is all that tells the two kinds of DXT1 apart.
    if (format.format == Format::Bc1a || (format.alpha_bits > 0 && layout.alpha != AlphaMode::Opaque)) {
        flags |= format.alpha_bits == 1 ? one_bit_alpha : multi_bit_alpha;
    }
    return flags;
}

Bytes stored_texels(ByteView image, Extent extent, const VtfFormat& format, const ForeignTexel& texel) {
    Bytes pixels = decode(image, format.format, extent.width, extent.height);
    for (std::size_t i = 0; format.blue_screen && i < pixels.size(); i += 4) {
        if (pixels[i + 3] < 128) std::ranges::copy(std::array<std::uint8_t, 3>{0, 0, 255}, &pixels[i]);
    }
    return to_foreign({pixels.data(), extent.width, extent.height, info(format.format).depth}, texel);
}

/// Every image as it is stored, from the smallest level up.
std::vector<Bytes> make_pieces(std::span<const ByteView> images, const Layout& layout, const VtfFormat& format,
                               bool sphere_map) {
    std::vector<Bytes> pieces;
    for (int level = layout.levels - 1; level >= 0; --level) {
        for (int slice = 0; slice < layout.slices(); ++slice) {
            const ByteView image = images[level * layout.slices() + slice];
            pieces.push_back(format.foreign
                                 ? stored_texels(image, mip_extent(layout.extent, level), format, *format.foreign)
                                 : Bytes(image.begin(), image.end()));
            if (sphere_map && slice % 6 == 5) pieces.emplace_back(pieces.back().size());
        }
    }
    return pieces;
}

/// Gives the resource that says how.
VtfResource compress_pieces(std::span<Bytes> pieces, const VtfOptions& options) {
    parallel_for(pieces.size(), 1, [&](std::size_t i, std::size_t) {
        pieces[i] = compress(options.compression, options.compression_level, pieces[i]);
    });
    VtfResource resource{Tag::Compression};
    append_value(resource.data, static_cast<std::int16_t>(options.compression_level));
    append_value(resource.data, options.compression == Compression::Zstd ? zstd_method : deflate_method);
    for (const Bytes& piece : pieces) append_value(resource.data, static_cast<std::uint32_t>(piece.size()));
    return resource;
}

/// Appends the table of resources, the image's among them, and then all their bytes but the image's.
void append_resources(Bytes& file, std::span<const VtfResource> resources) {
    const std::size_t start = file.size() + (resources.size() + 1) * sizeof(Entry);
    Bytes data;
    std::vector<Entry> entries;
    const auto here = [&](Tag tag) {
        return Entry{static_cast<std::uint32_t>(tag), static_cast<std::uint32_t>(start + data.size())};
    };
    for (const VtfResource& resource : resources) {
        Entry& entry = entries.emplace_back(here(resource.tag));
        if (resource.is_inline) {
            entry = {entry.tag_and_flags | Entry::inline_flag, ByteReader(resource.data).read<std::uint32_t>()};
            continue;
        }
        if (resource.tag != Tag::Thumbnail) append_value(data, static_cast<std::uint32_t>(resource.data.size()));
        append(data, resource.data);
    }
    entries.push_back(here(Tag::Image));
    std::ranges::stable_sort(entries, {}, &Entry::tag);
    for (const Entry& entry : entries) append_value(file, entry);
    append(file, data);
}

std::int32_t format_id(const VtfFormat& format, int version) {
    // No game knows the number of DXT1 with alpha.
    if (format.format == Format::Bc1a) return find_vtf_format(Format::Bc1)->id;
    if (const auto id = format.id_in(version)) return *id;
    throw Error(fmt::format("a VTF file of version 7.{} can't hold the format {}", version, format.name),
                "use 7.5 or later");
}

} // namespace

Bytes write_vtf(std::span<const ByteView> images, const Layout& layout, const VtfOptions& options,
                const Metadata& metadata) {
    const VtfFormat& format =
        *(options.format.empty() ? find_vtf_format(layout.format) : find_vtf_format(options.format));
    assert(format.format == layout.format);
    const bool expects_sphere_map = layout.cube && options.version < vtf_renumbered;
    Header header{.minor = static_cast<std::uint32_t>(options.version),
                  .size = static_cast<std::uint32_t>(options.version < 2 ? short_header_size : header_size),
                  .width = static_cast<std::uint16_t>(layout.extent.width),
                  .height = static_cast<std::uint16_t>(layout.extent.height),
                  .flags = flags_for(layout, format, options, metadata),
                  .frames = static_cast<std::uint16_t>(std::max(layout.layers, 1)),
                  .first_frame = static_cast<std::uint16_t>(options.first_frame),
                  .reflectivity = reflectivity_of(images, layout),
                  .bump_scale = options.bump_scale,
                  .format = format_id(format, options.version)};
    if (expects_sphere_map && !options.sphere_map) header.first_frame = no_sphere_map;
    HeaderTail tail{.levels = static_cast<std::uint8_t>(layout.levels), .depth = options.version >= 2};

    std::vector<VtfResource> resources;
    if (options.thumbnail) {
        const Extent extent = mip_extent(layout.extent, thumbnail_level(layout.extent));
        tail.thumbnail_format = find_vtf_format(Format::Bc1)->id;
        tail.thumbnail_width = extent.width;
        tail.thumbnail_height = extent.height;
        resources.push_back({Tag::Thumbnail, make_thumbnail(images, layout, extent)});
    }
    std::vector<Bytes> pieces = make_pieces(images, layout, format, expects_sphere_map && options.sphere_map);
    const bool has_resources = options.version >= vtf_with_resources;
    if (has_resources) {
        resources.insert(resources.end(), options.resources.begin(), options.resources.end());
        if (options.version >= vtf_strata && options.compression != Compression::None) {
            resources.push_back(compress_pieces(pieces, options));
        }
        if (resources.size() >= max_resources)
            throw Error(fmt::format("a VTF file holds at most {} resources", max_resources));
        tail.resources = resources.size() + 1;
        header.size += tail.resources * sizeof(Entry);
    }

    Bytes file;
    append_value(file, header);
    append_value(file, tail);
    if (has_resources) {
        append_resources(file, resources);
    } else {
        file.resize(header.size);
        if (options.thumbnail) append(file, resources.front().data);
    }
    for (Bytes& piece : pieces) append(file, std::exchange(piece, {}));
    return file;
}

VtfOptions inherit_from_vtf(VtfOptions options, ByteView source) {
    VtfOptions own = read_vtf_info(source).options;
    options.flags |= carry_vtf_flags(own.flags & ~vtf_flag::automatic, own.version, options.version);
    // vtex stores mips even under this flag, and then the images can't tell of it.
    if (peek_vtf(read_at(source)).levels > 1) options.flags |= own.flags & vtf_flag::no_mip;
    options.marks_srgb = false;
    options.first_frame = own.first_frame;
    options.bump_scale = own.bump_scale;
    options.sphere_map |= own.sphere_map;
    // The checksum is that of vtex's inputs.
    std::erase_if(own.resources, [](const VtfResource& resource) { return resource.tag == Tag::Checksum; });
    options.resources = std::move(own.resources);
    return options;
}

} // namespace smelt::texture

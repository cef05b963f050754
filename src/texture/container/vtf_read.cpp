#include "base/parallel.hpp"
#include "texture/codec/decode.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_flags.hpp"
#include "texture/container/vtf_formats.hpp"
#include "texture/container/vtf_header.hpp"
#include "texture/read/readers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::texture {
namespace {

using namespace vtf;
using Tag = VtfResource::Tag;

[[noreturn]] void throw_damaged(std::string_view cause) {
    throw_undecodable("VTF", cause);
}

/// What a file's first bytes say.
struct Preamble {
    explicit Preamble(Bytes start) {
        if (start.size() < short_header_size) throw_truncated();
        start.resize(header_size);
        ByteReader reader(start);
        header = reader.read<Header>();
        tail = reader.read<HeaderTail>();
        if (header.major != major_version || header.minor > vtf_strata) {
            throw Error(
                fmt::format("the VTF file has version {}.{}, but Smelt reads 7.0 to 7.6", header.major, header.minor));
        }
        version = static_cast<int>(header.minor);
        if (version >= 2 && tail.depth > 1) refuse_volume();

        format = find_vtf_format(header.format, version);
        if (!format)
            throw Error(fmt::format("the VTF file has image format {}, which Smelt doesn't read", header.format));
        if (format->format == Format::Bc1 && header.flags & (vtf_flag::one_bit_alpha | vtf_flag::multi_bit_alpha)) {
            format = find_vtf_format(Format::Bc1a);
        }
        stored = stored_layout();
    }

    Header header;
    HeaderTail tail;
    int version = 0;
    const VtfFormat* format = nullptr;
    StoredLayout stored;

private:
    StoredLayout stored_layout() const {
        Layout layout = checked_shape(header.width, header.height, tail.levels, header.frames > 1 ? header.frames : 0,
                                      header.flags & vtf_flag::cube);
        layout.format = format->format;
        // The material decides how a texture is sampled, so few colour textures have the sRGB flag.
        const bool is_data = header.flags & (vtf_flag::normal | vtf_flag::ssbump) || format->name.starts_with("uv");
        const bool is_color = !is_data || header.flags & vtf_flag::srgb(version);
        if (is_color && info(layout.format).has_srgb) layout.colorspace = Colorspace::Srgb;
        layout.alpha = format->alpha_bits == 0 ? AlphaMode::Opaque : is_data ? AlphaMode::Data : AlphaMode::Straight;
        return {layout, format->foreign};
    }
};

/// Where a file's parts lie.
class Contents : public Preamble {
public:
    explicit Contents(ByteView file) : Preamble(read_at(file)(0, header_size)), file_(file) {
        info_.options = {.version = version,
                         .format = format->name,
                         .flags = header.flags,
                         .marks_srgb = false,
                         .first_frame = header.first_frame == no_sphere_map ? 0 : header.first_frame,
                         .bump_scale = header.bump_scale};
        info_.reflectivity = header.reflectivity;
        if (version < vtf_with_resources) {
            take_thumbnail(header.size);
            body_ = from(std::uint64_t{header.size} + thumbnail_.size());
        } else {
            read_resources();
        }
        info_.options.thumbnail = !thumbnail_.empty();
        info_.options.sphere_map =
            stored.layout.cube && version < vtf_renumbered && body_.size() >= inflated_size() / 6 * 7;
    }

    const VtfInfo& about() const { return info_; }

    /// Empty unless it is DXT1, as nearly all are.
    Bytes thumbnail_pixels() const {
        if (thumbnail_.empty() || thumbnail_format()->format != Format::Bc1) return {};
        return decode(thumbnail_, Format::Bc1, info_.thumbnail.width, info_.thumbnail.height);
    }

    /// As they are stored, without any sphere maps.
    std::vector<ByteView> images() const {
        const Layout& layout = stored.layout;
        const bool is_compressed = info_.options.compression != Compression::None;
        std::vector<ByteView> images(layout.levels * layout.slices());
        ByteReader body(body_), sizes(compressed_sizes_);
        for (int level = layout.levels - 1; level >= 0; --level) {
            for (int slice = 0; slice < layout.slices(); ++slice) {
                const std::size_t size = is_compressed ? sizes.read<std::uint32_t>() : stored.stored_size(level);
                images[level * layout.slices() + slice] = body.take(size);
                if (info_.options.sphere_map && slice % 6 == 5) body.take(size);
            }
        }
        return images;
    }

    /// Points `images` at their inflated bytes, and gives the storage that holds those.
    Bytes inflate_images(std::span<ByteView> images) const {
        if (inflated_size() > max_inflated_size) {
            throw Error(fmt::format("the VTF file inflates to over {} GiB", max_inflated_size >> 30), "split it");
        }
        if (inflated_size() / max_compression_ratio > body_.size()) throw_damaged("its compressed texels are too few");
        Bytes storage(inflated_size());
        std::vector<std::span<std::uint8_t>> outs(images.size());
        std::span<std::uint8_t> rest = storage;
        for (int i = 0; auto& out : outs) {
            out = rest.first(stored.stored_size(i++ / stored.layout.slices()));
            rest = rest.subspan(out.size());
        }
        const Compression method = info_.options.compression;
        parallel_for(images.size(), 1, [&](std::size_t i, std::size_t) {
            // vtf-js leaves out zlib's framing.
            if (!inflate(method, images[i], outs[i]) &&
                !(method == Compression::Zlib && inflate_bare(images[i], outs[i]))) {
                throw_damaged("its compressed texels are damaged");
            }
            images[i] = outs[i];
        });
        return storage;
    }

private:
    ByteView from(std::uint64_t offset) const {
        if (offset < short_header_size) throw_damaged("a part of it lies inside its header");
        if (offset > file_.size()) throw_truncated();
        return file_.subspan(offset);
    }

    std::size_t inflated_size() const {
        std::size_t size = 0;
        for (int level = 0; level < stored.layout.levels; ++level) size += stored.stored_size(level);
        return size * stored.layout.slices();
    }

    const VtfFormat* thumbnail_format() const { return find_vtf_format(tail.thumbnail_format, version); }

    void take_thumbnail(std::uint32_t offset) {
        const Extent extent{tail.thumbnail_width, tail.thumbnail_height};
        if (!thumbnail_format() || extent.area() == 0) return;
        const StoredLayout small{{.format = thumbnail_format()->format, .extent = extent}, thumbnail_format()->foreign};
        thumbnail_ = ByteReader(from(offset)).take(small.stored_size(0));
        info_.thumbnail = extent;
    }

    void read_resources() {
        if (tail.resources > max_resources) throw_damaged(fmt::format("it has over {} resources", max_resources));
        ByteReader table(from(header_size));
        std::vector<Entry> entries(tail.resources);
        for (Entry& entry : entries) entry = table.read<Entry>();
        const auto image = std::ranges::find(entries, Tag::Image, &Entry::tag);
        if (image == entries.end() || image->is_inline()) throw_damaged("it has no image");

        body_ = from(image->value);
        for (const Entry& entry : entries) {
            if (!entry.is_inline() && entry.value > image->value) {
                body_ = body_.first(std::min<std::size_t>(body_.size(), entry.value - image->value));
            }
            if (entry.tag() == Tag::Thumbnail) {
                if (!entry.is_inline()) take_thumbnail(entry.value);
            } else if (entry.tag() != Tag::Image) {
                take_resource(entry);
            }
        }
    }

    void take_resource(const Entry& entry) {
        const auto value = std::bit_cast<std::array<std::uint8_t, 4>>(entry.value);
        ByteView data = value;
        if (!entry.is_inline()) {
            ByteReader reader(from(entry.value));
            data = reader.take(reader.read<std::uint32_t>());
        }
        if (entry.tag() != Tag::Compression) {
            info_.options.resources.push_back({entry.tag(), {data.begin(), data.end()}, entry.is_inline()});
        } else if (version >= vtf_strata && !entry.is_inline()) {
            read_compression(ByteReader(data));
        }
    }

    void read_compression(ByteReader reader) {
        const auto level = reader.read<std::int16_t>(), method = reader.read<std::int16_t>();
        if (level == 0) return;
        // The first files had only Deflate, and a level of 32 bits.
        if (method > 0 && method != deflate_method && method != zstd_method) {
            throw Error(fmt::format("the VTF file has compression method {}, which Smelt doesn't read", method));
        }
        info_.options.compression = method == zstd_method ? Compression::Zstd : Compression::Zlib;
        info_.options.compression_level = level;
        compressed_sizes_ = reader.take(reader.remaining());
    }

    ByteView file_, thumbnail_, body_, compressed_sizes_;
    VtfInfo info_;
};

std::array<double, 4> mean_bytes(ByteView texels) {
    std::array<double, 4> mean{};
    for (std::size_t i = 0; i < texels.size(); ++i) mean[i % 4] += texels[i];
    for (double& value : mean) value *= 4.0 / static_cast<double>(texels.size());
    return mean;
}

/// VTFEdit stores ARGB8888 as G, B, A, R, and other tools as it is named. Only the thumbnail tells them apart.
ForeignTexel argb_order(const ForeignTexel& as_named, ByteView texels, ByteView thumbnail) {
    if (thumbnail.empty()) return as_named;
    const auto stored = mean_bytes(texels), shown = mean_bytes(thumbnail);
    const auto error = [&](const ForeignTexel& texel) {
        double sum = 0;
        for (int c = 0; c < 3; ++c) sum += std::abs(stored[texel.fields[c].offset / 8] - shown[c]);
        return sum;
    };
    const auto rotated = ForeignTexel::masked(4, {0xFF000000, 0xFF, 0xFF00, 0xFF0000});
    return error(rotated) < error(as_named) ? rotated : as_named;
}

void clear_blue_screen(std::span<std::uint8_t> pixels) {
    for (std::size_t i = 0; i < pixels.size(); i += 4) {
        if (pixels[i] == 0 && pixels[i + 1] == 0 && pixels[i + 2] == 255) pixels[i + 2] = pixels[i + 3] = 0;
    }
}

} // namespace

bool is_vtf(ByteView file) {
    return as_text(file).starts_with(signature);
}

Layout peek_vtf(const ReadAt& file) {
    return Preamble(file(0, header_size)).stored.layout;
}

TextureFile read_vtf(ByteView file) {
    const Contents contents(file);
    TextureFile texture{.container = Container::Vtf, .layout = contents.stored.layout, .images = contents.images()};
    if (contents.about().options.compression != Compression::None)
        texture.storage = contents.inflate_images(texture.images);
    if (const auto& texel = contents.stored.foreign) {
        const bool is_argb = contents.format->name == "argb8888";
        convert_images(texture, is_argb ? argb_order(*texel, texture.images[0], contents.thumbnail_pixels()) : *texel);
    }
    if (contents.format->blue_screen) clear_blue_screen(texture.storage);
    return texture;
}

VtfInfo read_vtf_info(ByteView file) {
    return Contents(file).about();
}

} // namespace smelt::texture

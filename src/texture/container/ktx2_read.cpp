#include "base/parallel.hpp"
#include "texture/container/ktx2.hpp"
#include "texture/container/ktx2_formats.hpp"
#include "texture/container/ktx2_header.hpp"
#include "texture/container/metadata_record.hpp"
#include "texture/read/readers.hpp"

#include <fmt/core.h>

namespace smelt::texture {
namespace {

using namespace ktx2;

[[noreturn]] void throw_damaged(std::string_view cause) {
    throw_undecodable("KTX2", cause);
}

/// Everything before the levels' index and texels.
class Preamble {
public:
    explicit Preamble(const ReadAt& file) {
        const auto part = [&](std::uint64_t offset, std::size_t size) {
            // The last byte is asked for first, so that a damaged size allocates nothing.
            if (size > 0 && file(offset + size - 1, 1).empty()) throw_truncated();
            return file(offset, size);
        };
        header_ = ByteReader(part(0, sizeof header_)).read<Header>();
        descriptor_ = part(header_.descriptor_offset, header_.descriptor_size);
        keys_ = part(header_.keys_offset, header_.keys_size);
    }

    Supercompression supercompression() const { return header_.supercompression; }

    /// Empty if the key isn't there.
    ByteView value(std::string_view key) const {
        for (ByteReader reader(keys_); reader.remaining() >= sizeof(std::uint32_t);) {
            const std::size_t size = reader.read<std::uint32_t>();
            if (size > reader.remaining()) throw_damaged("its keys and values are damaged");
            const ByteView pair = reader.take(std::min(round_up(size, key_alignment), reader.remaining())).first(size);
            if (size > key.size() && up_to_nul(pair) == key) return pair.subspan(key.size() + 1);
        }
        return {};
    }

    std::string_view text(std::string_view key) const { return up_to_nul(value(key)); }

    StoredLayout stored_layout() const {
        if (header_.depth > 1) refuse_volume();
        if (header_.faces != 1 && header_.faces != 6) throw_damaged("it has neither one face nor six");
        StoredLayout stored{checked_shape(header_.width, std::max(header_.height, 1U), header_.levels, header_.layers,
                                          header_.faces == 6)};
        set_vulkan_format(stored, header_.vulkan_format, descriptor_);

        Layout& layout = stored.layout;
        if (!stored.foreign) {
            const std::string_view swizzle = text(swizzle_key);
            if (layout.format == Format::R8 && swizzle == luminance_swizzle) layout.format = Format::L8;
            if (layout.format == Format::Rg8 && swizzle == luminance_alpha_swizzle) layout.format = Format::La8;
        }
        if (info(layout.format).channels < 4) layout.alpha = AlphaMode::Opaque;
        return stored;
    }

private:
    static std::string_view up_to_nul(ByteView bytes) { return as_text(bytes).substr(0, as_text(bytes).find('\0')); }

    Header header_;
    Bytes descriptor_;
    Bytes keys_;
};

/// Each level's bytes as the file has them, once their sizes are known to suit the layout.
std::vector<ByteView> stored_levels(ByteView file, const StoredLayout& stored, bool compressed) {
    std::vector<ByteView> levels;
    ByteReader index(file), texels(file);
    index.seek(sizeof(Header));
    for (int i = 0; i < stored.layout.levels; ++i) {
        const auto level = index.read<Level>();
        texels.seek(level.offset);
        levels.push_back(texels.take(level.size));
        const std::size_t expected = stored.stored_size(i) * stored.layout.slices();
        const bool fits = compressed ? level.inflated_size == expected && expected / max_compression_ratio <= level.size
                                     : level.size == expected;
        if (!fits) throw_damaged(fmt::format("level {} has the wrong size", i));
    }
    return levels;
}

/// Points `levels` at their inflated bytes, and gives the storage that holds those.
Bytes inflate_levels(std::span<ByteView> levels, const StoredLayout& stored, Supercompression scheme) {
    if (scheme != Supercompression::Zstd && scheme != Supercompression::Zlib) {
        throw Error(fmt::format("the KTX2 file has supercompression scheme {}, which Smelt doesn't read",
                                static_cast<std::uint32_t>(scheme)));
    }
    std::vector<std::size_t> offsets{0};
    for (int i = 0; i < stored.layout.levels; ++i) {
        offsets.push_back(offsets.back() + stored.stored_size(i) * stored.layout.slices());
    }
    if (offsets.back() > max_inflated_size) {
        throw Error(fmt::format("the KTX2 file inflates to over {} GiB", max_inflated_size >> 30), "split it");
    }
    const Compression method = scheme == Supercompression::Zstd ? Compression::Zstd : Compression::Zlib;
    Bytes storage(offsets.back());
    parallel_for(levels.size(), 1, [&](std::size_t i, std::size_t) {
        const std::span out(&storage[offsets[i]], offsets[i + 1] - offsets[i]);
        if (!inflate(method, levels[i], out)) throw_damaged("its compressed texels are damaged");
        levels[i] = out;
    });
    return storage;
}

/// The letters say which way x and y run: right or left, and down or up.
void make_upright(TextureFile& texture, std::string_view orientation) {
    const bool leftward = orientation.starts_with('l'), upward = orientation.size() > 1 && orientation[1] == 'u';
    if (!leftward && !upward) return;
    const FormatInfo& format = info(texture.layout.format);
    if (format.family != Family::Plain) {
        throw Error(fmt::format("the KTX2 file's {} blocks are stored mirrored or upside down", format.name),
                    "save it with its origin at the top left (KTXorientation 'rd')");
    }
    const std::size_t texel = format.block_bytes;
    rewrite_images(texture, [&](ByteView in, Extent extent, std::span<std::uint8_t> out) {
        std::uint8_t* next = out.data();
        for (int y = 0; y < extent.height; ++y) {
            const std::uint8_t* row = &in[texel * extent.width * (upward ? extent.height - 1 - y : y)];
            for (int x = 0; x < extent.width; ++x) {
                next = std::copy_n(row + texel * (leftward ? extent.width - 1 - x : x), texel, next);
            }
        }
    });
}

} // namespace

bool is_ktx2(ByteView file) {
    return as_text(file).starts_with(as_text(Header().identifier));
}

Layout peek_ktx2(const ReadAt& file) {
    return Preamble(file).stored_layout().layout;
}

TextureFile read_ktx2(ByteView file) {
    const Preamble preamble(read_at(file));
    const StoredLayout stored = preamble.stored_layout();
    TextureFile texture{Container::Ktx2, stored.layout, unpack_metadata(preamble.value(metadata_key))};

    const bool compressed = preamble.supercompression() != Supercompression::None;
    std::vector<ByteView> levels = stored_levels(file, stored, compressed);
    if (compressed) texture.storage = inflate_levels(levels, stored, preamble.supercompression());
    for (const ByteView level : levels) {
        const std::size_t size = level.size() / stored.layout.slices();
        for (std::size_t at = 0; at < level.size(); at += size) texture.images.push_back(level.subspan(at, size));
    }
    if (stored.foreign) convert_images(texture, *stored.foreign);
    make_upright(texture, preamble.text("KTXorientation"));
    return texture;
}

std::optional<Metadata> ktx2_metadata(ByteView file) {
    return unpack_metadata(Preamble(read_at(file)).value(metadata_key));
}

} // namespace smelt::texture

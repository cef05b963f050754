#include "base/byte_io.hpp"
#include "base/parallel.hpp"
#include "texture/container/ktx2.hpp"
#include "texture/container/ktx2_formats.hpp"
#include "texture/container/ktx2_header.hpp"
#include "texture/container/metadata_record.hpp"

#include <numeric>

namespace smelt::texture {
namespace {

using namespace ktx2;

void append_key(Bytes& out, std::string_view key, ByteView value) {
    append_value(out, static_cast<std::uint32_t>(key.size() + 1 + value.size()));
    append(out, as_bytes(key));
    out.push_back(0);
    append(out, value);
    out.resize(round_up(out.size(), key_alignment));
}

/// In the order of their keys, which puts the room for our metadata last.
Bytes keys_and_values(Format format) {
    Bytes out;
    const auto append_text = [&](std::string_view key, std::string_view text) {
        append_key(out, key, as_bytes(std::string(text) + '\0'));
    };
    if (is_luminance(format))
        append_text(swizzle_key, format == Format::L8 ? luminance_swizzle : luminance_alpha_swizzle);
    // With a version here, every release would change every product.
    append_text("KTXwriter", "Smelt");
    append_key(out, metadata_key, MetadataRecord{});
    return out;
}

void write_index(Bytes& file, const Header& header, std::span<const Level> levels) {
    std::memcpy(file.data(), &header, sizeof header);
    std::memcpy(file.data() + sizeof header, levels.data(), levels.size_bytes());
}

} // namespace

BlankFile blank_ktx2(const Layout& layout) {
    const Bytes descriptor = data_format_descriptor(layout);
    const Bytes keys = keys_and_values(layout.format);
    Header header{.vulkan_format = vulkan_number(layout.format, layout.colorspace),
                  .type_size = type_size(layout.format)};
    header.width = layout.extent.width;
    header.height = layout.extent.height;
    header.layers = layout.layers;
    header.faces = layout.cube ? 6 : 1;
    header.levels = layout.levels;
    header.descriptor_offset = sizeof header + layout.levels * sizeof(Level);
    header.descriptor_size = descriptor.size();
    header.keys_offset = header.descriptor_offset + header.descriptor_size;
    header.keys_size = keys.size();

    BlankFile file{Bytes(header.descriptor_offset)};
    append(file.bytes, descriptor);
    append(file.bytes, keys);
    file.metadata_offset = as_text(file.bytes).rfind(metadata_key) + metadata_key.size() + 1;

    std::vector<Level> levels(layout.levels);
    std::size_t end = file.bytes.size();
    for (int level = layout.levels - 1; level >= 0; --level) {
        const std::size_t size = layout.level_size(level) * layout.slices();
        levels[level] = {round_up(end, std::lcm(info(layout.format).block_bytes, 4)), size, size};
        end = levels[level].offset + size;
    }
    for (int level = 0; level < layout.levels; ++level) {
        const std::size_t size = layout.level_size(level);
        for (int slice = 0; slice < layout.slices(); ++slice) {
            file.slots.push_back({levels[level].offset + slice * size, size});
        }
    }
    write_index(file.bytes, header, levels);
    file.bytes.resize(end);
    return file;
}

Bytes supercompress_ktx2(ByteView file, int zstd_level) {
    ByteReader reader(file);
    auto header = reader.read<Header>();
    std::vector<Level> levels(header.levels);
    for (Level& level : levels) level = reader.read<Level>();

    std::vector<Bytes> packed(levels.size());
    parallel_for(levels.size(), 1, [&](std::size_t i, std::size_t) {
        packed[i] = compress(Compression::Zstd, zstd_level, file.subspan(levels[i].offset, levels[i].size));
    });

    // Compressed levels have no alignment, and the descriptor goes on describing the inflated texels.
    Bytes out(file.data(), file.data() + header.keys_offset + header.keys_size);
    for (std::size_t i = levels.size(); i-- > 0;) {
        levels[i].offset = out.size();
        levels[i].size = packed[i].size();
        append(out, packed[i]);
    }
    header.supercompression = Supercompression::Zstd;
    write_index(out, header, levels);
    return out;
}

} // namespace smelt::texture

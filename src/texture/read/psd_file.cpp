// Follows the "Adobe Photoshop File Formats Specification".

#include "texture/read/psd_file.hpp"

#include "texture/read/readers.hpp"

#include <fmt/core.h>

#include <map>

namespace smelt::texture {
namespace {

using Mode = PsdHeader::Mode;

enum ResourceId : std::uint16_t {
    OldChannelKinds = 1007,
    TransparentIndex = 1047,
    VersionInfo = 1057,
    ChannelKinds = 1077,
};

using Resources = std::map<std::uint16_t, ByteView>;

/// The bytes that follow their own count.
ByteView take_section(ByteReader& reader, bool large = false) {
    return reader.take(large ? reader.read_big_endian<std::uint64_t>() : reader.read_big_endian<std::uint32_t>());
}

Resources split_resources(ByteView section) {
    constexpr std::size_t smallest_resource = 12;
    Resources resources;
    for (ByteReader reader(section); reader.remaining() >= smallest_resource;) {
        // A signature, an id, a name and the data. The last two are padded to an even size.
        reader.take(4);
        const auto id = reader.read_big_endian<std::uint16_t>();
        reader.take(reader.read<std::uint8_t>() | 1);
        resources[id] = take_section(reader);
        reader.take(std::min(resources[id].size() % 2, reader.remaining()));
    }
    return resources;
}

/// The file has all the reds, then the greens, then the blues.
Palette read_palette(ByteView colors, ByteView transparent_index) {
    Palette palette(256, opaque_black);
    if (colors.size() < 3 * palette.size()) throw_undecodable("PSD", "its palette is missing");
    for (std::size_t i = 0; i < 3 * palette.size(); ++i) palette[i % palette.size()][i / palette.size()] = colors[i];
    if (transparent_index.size() == 2 && transparent_index[0] == 0) palette[transparent_index[1]][3] = 0;
    return palette;
}

/// A list of layers says so by the sign of their count, and a document by the presence of a tagged block.
bool has_transparency(ByteView layers_and_masks, const PsdHeader& header) {
    const auto count_is_negative = [](ByteView layers) { return !layers.empty() && layers[0] >= 0x80; };
    ByteReader reader(layers_and_masks);
    if (reader.remaining() == 0) return false;
    if (count_is_negative(take_section(reader, header.large))) return true;

    // Deeper documents keep their layers in a tagged block. These follow the global mask, and come before all others.
    constexpr std::size_t smallest_block = 12;
    if (header.bits <= 8 || reader.remaining() < smallest_block) return false;
    take_section(reader);
    if (reader.remaining() < smallest_block) return false;
    reader.take(4);
    const std::string_view key = as_text(reader.take(4));
    if (key == "Lr16" || key == "Lr32") return count_is_negative(take_section(reader, header.large));
    return key == "Mtrn" || key == "Mt16" || key == "Mt32";
}

/// `extra` counts from the first channel after the colours.
bool is_spot_color(Resources& resources, int extra) {
    constexpr std::uint8_t spot = 2;
    // Each channel's kind follows 12 bytes of display colour. The newer list has a version, the older one padding.
    const bool is_new = !resources[ChannelKinds].empty();
    const ByteView list = resources[is_new ? ChannelKinds : OldChannelKinds];
    const std::size_t at = 12 + (is_new ? 4 + 13 * extra : 14 * extra);
    return at < list.size() && list[at] == spot;
}

void find_alpha_channels(PsdFile& psd, Resources& resources, ByteView layers_and_masks) {
    const int first = psd.header.color_channels();
    int next = first;
    if (next < psd.header.channels && has_transparency(layers_and_masks, psd.header)) psd.transparency = next++;
    while (next < psd.header.channels && is_spot_color(resources, next - first)) ++next;
    if (next < psd.header.channels) psd.saved_alpha = next;
}

void find_rows(PsdFile& psd, ByteReader& reader) {
    const auto compression = reader.read_big_endian<std::uint16_t>();
    if (compression > 1) {
        throw Error(fmt::format("Smelt doesn't read PSD files with compression {}", compression), "save it with RLE");
    }
    psd.run_length_coded = compression == 1;
    const PsdHeader& header = psd.header;
    const std::size_t count = static_cast<std::size_t>(header.channels) * header.extent.height;
    ByteReader sizes(reader.take(psd.run_length_coded ? count * (header.large ? 4 : 2) : 0));
    const auto next_size = [&]() -> std::size_t {
        if (!psd.run_length_coded) return header.row_bytes();
        return header.large ? sizes.read_big_endian<std::uint32_t>() : sizes.read_big_endian<std::uint16_t>();
    };
    while (psd.rows.size() < count) psd.rows.push_back(reader.take(next_size()));
}

bool is_sound(const PsdHeader& header) {
    constexpr int most_channels = 56;
    if (header.channels < header.color_channels() || header.channels > most_channels) return false;
    if (header.mode == Mode::Bitmap) return header.bits == 1 && header.channels == 1;
    return header.bits == 8 || (header.mode != Mode::Indexed && (header.bits == 16 || header.bits == 32));
}

} // namespace

PsdHeader read_psd_header(ByteView start) {
    const auto field = [&](int offset, int size) { return number_at(read_at(start), offset, size, std::endian::big); };
    const PsdHeader header{.large = field(4, 2) == 2,
                           .channels = static_cast<int>(field(12, 2)),
                           .extent = checked_extent(field(18, 4), field(14, 4)),
                           .bits = static_cast<int>(field(22, 2)),
                           .mode = static_cast<Mode>(field(24, 2))};
    if (header.mode > Mode::Cmyk && header.mode != Mode::Duotone) {
        throw Error("Smelt doesn't read PSD files in Lab or multichannel mode", "convert it to RGB");
    }
    if (!is_sound(header)) throw_undecodable("PSD", "its header is damaged");
    return header;
}

PsdFile parse_psd(ByteView file) {
    PsdFile psd{read_psd_header(file)};
    ByteReader reader(file);
    reader.seek(PsdHeader::size);
    const ByteView colors = take_section(reader);
    Resources resources = split_resources(take_section(reader));
    const ByteView layers_and_masks = take_section(reader, psd.header.large);

    // After a version comes a flag that says whether the composite is real. If it isn't, it is plain white.
    if (const ByteView info = resources[VersionInfo]; info.size() > 4 && info[4] == 0) {
        throw Error("the PSD file has only layers, and no flattened image", "save it with 'Maximize Compatibility' on");
    }
    if (psd.header.mode == Mode::Bitmap) psd.palette = {{255, 255, 255, 255}, opaque_black};
    if (psd.header.mode == Mode::Indexed) psd.palette = read_palette(colors, resources[TransparentIndex]);
    find_alpha_channels(psd, resources, layers_and_masks);
    find_rows(psd, reader);
    return psd;
}

} // namespace smelt::texture

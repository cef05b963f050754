// WAV (with RF64 and the big-endian RIFX) and AIFF, which are both lists of chunks.

#include "audio/read/markup.hpp"
#include "base/byte_io.hpp"

#include <fmt/core.h>

#include <map>

namespace smelt::audio {
namespace {

using Chunks = std::map<std::string_view, ByteView>;

constexpr std::size_t file_header_size = 12;
constexpr std::size_t chunk_header_size = 8;
/// RF64 has the real size elsewhere; a WAV that was written to a pipe has none.
constexpr std::uint32_t unknown_size = 0xffff'ffff;

constexpr const char* plays_forwards = "the loop plays backwards or to and fro, but will play forwards in the product";

/// Reads numbers in the byte order of a file.
struct Fields : ByteReader {
    Fields(ByteView file, ByteView part) : ByteReader(part), big_endian(file[0] == 'F' || file[3] == 'X') {}

    std::uint16_t u16() { return big_endian ? read_big_endian<std::uint16_t>() : read<std::uint16_t>(); }
    std::uint32_t u32() { return big_endian ? read_big_endian<std::uint32_t>() : read<std::uint32_t>(); }

    bool big_endian;
};

std::uint64_t long_data_size(const Chunks& chunks, std::uint64_t rest_of_file) {
    if (!chunks.contains("ds64")) return rest_of_file;
    ByteReader sizes(chunks.at("ds64"));
    sizes.take(sizeof(std::uint64_t)); // The whole file's.
    return sizes.read<std::uint64_t>();
}

/// The first chunk of each name. Whatever follows the last one is ignored, as players do.
Chunks read_chunks(ByteView file, std::string_view samples_name) {
    Chunks chunks;
    Fields fields(file, file);
    fields.take(file_header_size);
    while (fields.remaining() >= chunk_header_size) {
        const std::string_view name = as_text(fields.take(4));
        std::uint64_t size = fields.u32();
        if (name == samples_name && size == unknown_size) size = long_data_size(chunks, fields.remaining());
        if (name == samples_name && size > fields.remaining()) {
            throw Error(fmt::format("the file is truncated: it claims {} bytes of samples, but holds {}", size,
                                    fields.remaining()));
        }
        chunks.emplace(name, fields.take(std::min<std::uint64_t>(size, fields.remaining())));
        // Some programs forget the zero that pads a chunk to an even size.
        if (size % 2 == 1 && fields.remaining() > 0 && file[fields.position()] == 0) fields.take(1);
    }
    if (!chunks.contains(samples_name)) {
        throw Error(fmt::format("the file is truncated or damaged: it has no '{}' chunk", samples_name));
    }
    return chunks;
}

Layout read_channel_mask(Fields format) {
    constexpr std::uint16_t extensible = 0xfffe;
    constexpr std::size_t mask_offset = 20;
    if (format.u16() != extensible) return {};
    format.seek(mask_offset);
    return layout_of_mask(format.u32());
}

/// Many programs get the `fact` chunk wrong, so it counts only if it points into the last block.
std::optional<std::uint64_t> read_adpcm_length(Fields format, Fields fact, std::uint64_t data_size) {
    constexpr std::uint16_t microsoft_adpcm = 2;
    constexpr std::uint16_t ima_adpcm = 0x11;
    constexpr std::size_t block_size_offset = 12;
    if (const std::uint16_t tag = format.u16(); tag != microsoft_adpcm && tag != ima_adpcm) return std::nullopt;
    format.seek(block_size_offset);
    const std::uint64_t block_size = format.u16();
    format.take(4); // The depth, and the size of what follows.
    const std::uint64_t frames_per_block = format.u16();
    if (block_size == 0) return std::nullopt;
    const std::uint64_t padded = data_size / block_size * frames_per_block;
    const std::uint64_t stated = fact.u32();
    return stated <= padded && padded - stated < frames_per_block ? std::optional(stated) : std::nullopt;
}

void read_sampler_loop(Fields sampler, Markup& markup) {
    constexpr std::size_t loop_count_offset = 28;
    sampler.seek(loop_count_offset);
    const std::uint32_t count = sampler.u32();
    if (count == 0) return;
    if (count > 1) markup.warnings.push_back(fmt::format("only the first of the file's {} loops is kept", count));
    sampler.take(8); // The size of the sampler's own data, and the loop's name.
    if (sampler.u32() != 0) markup.warnings.emplace_back(plays_forwards);
    const std::uint64_t first = sampler.u32();
    const std::uint64_t last = sampler.u32();
    markup.loop = Loop{first, last + 1};
}

/// Markers stand between frames.
std::map<std::uint16_t, std::uint32_t> read_markers(Fields list) {
    std::map<std::uint16_t, std::uint32_t> positions;
    for (int count = list.u16(); count > 0; --count) {
        const std::uint16_t id = list.u16();
        positions[id] = list.u32();
        if (count > 1) list.take(list.read<std::uint8_t>() | 1); // A name, padded to an even size with its length.
    }
    return positions;
}

/// The sustain loop or, failing that, the release loop.
void read_instrument_loop(Fields instrument, const std::map<std::uint16_t, std::uint32_t>& markers, Markup& markup) {
    constexpr std::size_t loops_offset = 8;
    constexpr std::uint16_t no_looping = 0;
    constexpr std::uint16_t forwards = 1;
    instrument.seek(loops_offset);
    for (int loop = 0; loop < 2; ++loop) {
        const std::uint16_t mode = instrument.u16();
        const auto start = markers.find(instrument.u16());
        const auto end = markers.find(instrument.u16());
        if (mode == no_looping) continue;
        if (start == markers.end() || end == markers.end()) {
            markup.warnings.emplace_back("the loop names a marker that the file lacks, so it is left out");
            continue;
        }
        if (mode != forwards) markup.warnings.emplace_back(plays_forwards);
        markup.loop = Loop{start->second, end->second};
        return;
    }
}

/// Core Audio's layouts that differ from the standard one for their channel count.
Layout read_core_audio_layout(Fields description) {
    using enum Speaker;
    constexpr int uses_mask = 1;
    const int tag = description.u16();
    description.u16(); // The channel count.
    switch (tag) {
    case uses_mask: return layout_of_mask(description.u32());
    case 114: return {Center, Left, Right};
    case 115: return {Left, Right, Center, BackCenter};
    case 116: return {Center, Left, Right, BackCenter};
    case 118: return {Left, Right, BackLeft, BackRight, Center};
    case 119: return {Left, Center, Right, BackLeft, BackRight};
    case 120: return {Center, Left, Right, BackLeft, BackRight};
    case 122: return {Left, Right, BackLeft, BackRight, Center, Lfe};
    case 123: return {Left, Center, Right, BackLeft, BackRight, Lfe};
    case 124: return {Center, Left, Right, BackLeft, BackRight, Lfe};
    case 125: return {Left, Right, Center, Lfe, SideLeft, SideRight, BackCenter};
    case 126: return {Left, Right, Center, Lfe, BackLeft, BackRight, LeftOfCenter, RightOfCenter};
    case 128: return {Left, Right, Center, Lfe, SideLeft, SideRight, BackLeft, BackRight};
    case 133: return {Left, Right, Lfe};
    default: return {};
    }
}

} // namespace

Markup read_wav_markup(ByteView file) {
    const Chunks chunks = read_chunks(file, "data");
    Markup markup;
    if (chunks.contains("fmt ")) markup.layout = read_channel_mask({file, chunks.at("fmt ")});
    if (chunks.contains("fmt ") && chunks.contains("fact")) {
        markup.unpadded_frames =
            read_adpcm_length({file, chunks.at("fmt ")}, {file, chunks.at("fact")}, chunks.at("data").size());
    }
    if (chunks.contains("smpl")) read_sampler_loop({file, chunks.at("smpl")}, markup);
    return markup;
}

Markup read_aiff_markup(ByteView file) {
    const Chunks chunks = read_chunks(file, "SSND");
    Markup markup;
    if (chunks.contains("CHAN")) markup.layout = read_core_audio_layout({file, chunks.at("CHAN")});
    if (chunks.contains("INST") && chunks.contains("MARK")) {
        read_instrument_loop({file, chunks.at("INST")}, read_markers({file, chunks.at("MARK")}), markup);
    }
    return markup;
}

} // namespace smelt::audio

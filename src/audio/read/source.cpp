#include "audio/read/source.hpp"

#include "audio/read/decoder.hpp"
#include "audio/read/markup.hpp"
#include "base/error.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace smelt::audio {
namespace {

/// Some programs scale floats as they do integers, up to 2^31. Nothing beyond that is a sound.
constexpr float max_sample = 0x1p32F;

bool has(ByteView file, std::size_t offset, std::string_view text) {
    return offset <= file.size() && as_text(file.subspan(offset)).starts_with(text);
}

/// Taggers put these before FLAC as well as MP3.
ByteView without_id3_tag(ByteView file) {
    constexpr std::size_t header_size = 10;
    constexpr std::uint8_t latest_version = 4;
    if (file.size() < header_size || !has(file, 0, "ID3") || file[3] > latest_version) return file;
    std::size_t size = 0;
    for (const std::uint8_t seven_bits : file.subspan(6, 4)) size = size << 7 | seven_bits;
    return file.subspan(std::min(header_size + size, file.size()));
}

/// Eleven bits of sync and layer III, then a version, a bit rate and a sample rate that aren't reserved values.
bool starts_with_mp3_frame(ByteView file) {
    return file.size() >= 4 && file[0] == 0xff && (file[1] & 0xe6) == 0xe2 && (file[1] & 0x18) != 0x08 &&
           (file[2] & 0xf0) != 0xf0 && (file[2] & 0x0c) != 0x0c;
}

Markup read_markup(FileKind kind, ByteView file) {
    switch (kind) {
    case FileKind::Wav: return read_wav_markup(file);
    case FileKind::Aiff: return read_aiff_markup(file);
    case FileKind::Flac: return read_flac_markup(file);
    case FileKind::Ogg: return read_ogg_markup(file);
    case FileKind::Mp3: break;
    }
    return {};
}

Decoder open_decoder(FileKind kind, ByteView file) {
    Decoder decoder = kind == FileKind::Mp3 ? open_with_mpg123(file) : open_with_sndfile(file);
    if (decoder.rate < min_rate || decoder.rate > max_rate) {
        throw Error(fmt::format("the sample rate is {} Hz", decoder.rate),
                    fmt::format("Smelt reads {} to {} Hz", min_rate, max_rate));
    }
    if (decoder.channels > max_channels) {
        throw Error(fmt::format("the sound has {} channels", decoder.channels),
                    fmt::format("Smelt reads up to {}", max_channels));
    }
    return decoder;
}

std::uint64_t count_frames(const Decoder& decoder) {
    const std::uint64_t limit = std::uint64_t{max_hours} * 3600 * decoder.rate;
    std::uint64_t frames = decoder.frames.value_or(0);
    if (!decoder.frames) {
        std::vector<float> block(block_frames * decoder.channels);
        for (std::size_t count = 1; count > 0 && frames <= limit; frames += count) count = decoder.read(block);
    }
    if (frames > limit) {
        throw Error(fmt::format("the file claims {} frames, which is over {} hours", frames, max_hours),
                    "it is damaged, or must be split");
    }
    return frames;
}

Layout choose_layout(FileKind kind, const Layout& stated, int channels) {
    if (kind == FileKind::Ogg) return vorbis_layout(channels);
    // One or two channels are mono or stereo, even if they were cut from a larger mix and still name its speakers.
    return channels > 2 && std::ssize(stated) == channels ? stated : standard_layout(channels);
}

} // namespace

const char* to_string(FileKind kind) {
    return std::array{"wav", "aiff", "flac", "ogg", "mp3"}.at(static_cast<std::size_t>(kind));
}

std::optional<FileKind> identify(ByteView file) {
    constexpr std::size_t first_ogg_packet = 28;
    const ByteView body = without_id3_tag(file);
    if ((has(body, 0, "RIFF") || has(body, 0, "RIFX") || has(body, 0, "RF64")) && has(body, 8, "WAVE")) {
        return FileKind::Wav;
    }
    if (has(body, 0, "FORM") && (has(body, 8, "AIFF") || has(body, 8, "AIFC"))) return FileKind::Aiff;
    if (has(body, 0, "fLaC")) return FileKind::Flac;
    if (has(body, 0, "OggS") && (has(body, first_ogg_packet, "\1vorbis") || has(body, first_ogg_packet, "OpusHead"))) {
        return FileKind::Ogg;
    }
    if (body.size() < file.size() || starts_with_mp3_frame(body)) return FileKind::Mp3;
    return std::nullopt;
}

Source open_source(ByteView file) {
    if (file.empty()) throw Error("the file is empty");
    const auto kind = identify(file);
    if (!kind) throw Error("this is no WAV, AIFF, FLAC, Ogg Vorbis, Opus or MP3 file");
    file = without_id3_tag(file);

    Markup markup = read_markup(*kind, file);
    const Decoder decoder = open_decoder(*kind, file);
    Sound sound{decoder.rate, choose_layout(*kind, markup.layout, decoder.channels), count_frames(decoder)};
    sound.frames = std::min(sound.frames, markup.unpadded_frames.value_or(sound.frames));
    if (markup.loop) sound.loop = fit_loop(*markup.loop, sound.frames, markup.warnings);
    return {file, *kind, decoder.format, decoder.bits, std::move(sound), std::move(markup.warnings)};
}

void decode(const Source& source, const Sink& sink) {
    const Decoder decoder = open_decoder(source.kind, source.file);
    std::vector<float> block(block_frames * decoder.channels);
    for (std::uint64_t done = 0; done < source.sound.frames;) {
        const std::size_t count = std::min<std::uint64_t>(decoder.read(block), source.sound.frames - done);
        if (count == 0) {
            throw Error(fmt::format("the file is truncated or damaged: it claims {} frames, but holds {}",
                                    source.sound.frames, done));
        }
        const auto samples = std::span(block).first(count * decoder.channels);
        const auto bad = std::ranges::find_if_not(samples, [](float sample) { return std::abs(sample) <= max_sample; });
        if (bad != samples.end()) {
            throw Error(
                fmt::format("frame {} has the sample {}", done + (bad - samples.begin()) / decoder.channels, *bad),
                "export the sound again");
        }
        sink(samples);
        done += count;
    }
}

std::string reader_versions() {
    return sndfile_version() + ' ' + mpg123_version();
}

} // namespace smelt::audio

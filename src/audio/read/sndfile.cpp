#include "audio/read/decoder.hpp"
#include "audio/sound.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <sndfile.h>

#include <memory>

namespace smelt::audio {
namespace {

struct OpenFile {
    MemoryFile memory;
    std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> handle{nullptr, sf_close};
};

MemoryFile& memory_at(void* pointer) {
    return *static_cast<MemoryFile*>(pointer);
}

SF_VIRTUAL_IO memory_callbacks() {
    return {
        .get_filelen = [](void* file) -> sf_count_t { return std::ssize(memory_at(file).bytes); },
        .seek = [](sf_count_t by, int whence, void* file) -> sf_count_t { return memory_at(file).seek(by, whence); },
        .read = [](void* out, sf_count_t count, void* file) -> sf_count_t { return memory_at(file).read(out, count); },
        .tell = [](void* file) -> sf_count_t { return memory_at(file).position; }};
}

/// With no handle, for why opening failed.
[[noreturn]] void fail(SNDFILE* handle) {
    throw Error(fmt::format("the file is damaged, or encoded in a way that Smelt can't read (libsndfile: {})",
                            trim(sf_strerror(handle), " .\n")));
}

std::pair<const char*, int> format_and_bits(int format) {
    switch (format & SF_FORMAT_SUBMASK) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: return {"pcm", 8};
    case SF_FORMAT_PCM_16: return {"pcm", 16};
    case SF_FORMAT_PCM_24: return {"pcm", 24};
    case SF_FORMAT_PCM_32: return {"pcm", 32};
    case SF_FORMAT_FLOAT: return {"float", 32};
    case SF_FORMAT_DOUBLE: return {"float", 64};
    case SF_FORMAT_ULAW: return {"ulaw", 0};
    case SF_FORMAT_ALAW: return {"alaw", 0};
    case SF_FORMAT_IMA_ADPCM:
    case SF_FORMAT_MS_ADPCM: return {"adpcm", 0};
    case SF_FORMAT_VORBIS: return {"vorbis", 0};
    case SF_FORMAT_OPUS: return {"opus", 0};
    default: return {"other", 0};
    }
}

} // namespace

Decoder open_with_sndfile(ByteView file) {
    const auto open = std::make_shared<OpenFile>(MemoryFile{file});
    SF_VIRTUAL_IO callbacks = memory_callbacks();
    SF_INFO info{};
    open->handle.reset(sf_open_virtual(&callbacks, SFM_READ, &info, &open->memory));
    if (!open->handle) fail(nullptr);

    if ((info.format & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS && info.samplerate != opus_rate) {
        // libsndfile would decode at the rate of the file's own source, where lengths and loops aren't whole frames.
        int rate = opus_rate;
        sf_command(open->handle.get(), SFC_SET_ORIGINAL_SAMPLERATE, &rate, sizeof rate);
        sf_command(open->handle.get(), SFC_GET_CURRENT_SF_INFO, &info, sizeof info);
    }

    const auto [format, bits] = format_and_bits(info.format);
    const auto read = [open, channels = info.channels](std::span<float> samples) -> std::size_t {
        const sf_count_t frames = sf_readf_float(open->handle.get(), samples.data(), std::ssize(samples) / channels);
        if (sf_error(open->handle.get()) != SF_ERR_NO_ERROR) fail(open->handle.get());
        return frames;
    };
    return {.format = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC ? "flac" : format,
            .bits = bits,
            .rate = info.samplerate,
            .channels = info.channels,
            .frames = info.frames == SF_COUNT_MAX ? std::nullopt : std::optional<std::uint64_t>(info.frames),
            .read = read};
}

std::string sndfile_version() {
    return sf_version_string();
}

} // namespace smelt::audio

// libsndfile reads MP3 with this same library, but lets it print, pick a decoder by CPU and guess the length of a file
// that doesn't state one, which cuts such a sound short.

#include "audio/read/decoder.hpp"
#include "base/error.hpp"

#include <fmt/core.h>
#include <mpg123.h>

#include <memory>

namespace smelt::audio {
namespace {

struct OpenFile {
    MemoryFile memory;
    std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> handle{mpg123_new("generic", nullptr), mpg123_delete};
};

void check(int status) {
    if (status == MPG123_NEW_FORMAT) throw Error("the rate or the channels change in the middle of the file");
    if (status != MPG123_OK) throw Error("the file is truncated or damaged: it can't be decoded as MP3");
}

/// Less the silence that the encoder added, if its header says how much that is.
std::uint64_t count_frames(mpg123_handle* handle) {
    long encoder_delay = -1;
    mpg123_getstate(handle, MPG123_ENC_DELAY, &encoder_delay, nullptr);
    const off_t claimed = encoder_delay >= 0 ? mpg123_framelength(handle) : 0;
    check(mpg123_scan(handle));
    if (const off_t found = mpg123_framelength(handle); found < claimed) {
        throw Error(
            fmt::format("the file is truncated or damaged: it claims {} MP3 frames, but holds {}", claimed, found));
    }
    return std::max<off_t>(mpg123_length(handle), 0);
}

} // namespace

Decoder open_with_mpg123(ByteView file) {
    const auto open = std::make_shared<OpenFile>(MemoryFile{file});
    mpg123_handle* const handle = open->handle.get();
    if (!handle) throw Error("this build of libmpg123 lacks its generic decoder");
    check(
        mpg123_param(handle, MPG123_FLAGS, MPG123_QUIET | MPG123_GAPLESS | MPG123_FORCE_FLOAT | MPG123_SKIP_ID3V2, 0));
    check(mpg123_replace_reader_handle(
        handle,
        [](void* memory, void* out, std::size_t count) { return static_cast<MemoryFile*>(memory)->read(out, count); },
        [](void* memory, off_t by, int whence) { return static_cast<MemoryFile*>(memory)->seek(by, whence); },
        nullptr));
    check(mpg123_open_handle(handle, &open->memory));

    long rate = 0;
    int channels = 0;
    check(mpg123_getformat(handle, &rate, &channels, nullptr));
    const auto read = [open, channels](std::span<float> samples) {
        std::size_t size = 0;
        const int status = mpg123_read(open->handle.get(), samples.data(), samples.size_bytes(), &size);
        if (status != MPG123_DONE) check(status);
        return size / sizeof(float) / channels;
    };
    return {.format = "mp3",
            .rate = static_cast<int>(rate),
            .channels = channels,
            .frames = count_frames(handle),
            .read = read};
}

std::string mpg123_version() {
    return "libmpg123-" SMELT_MPG123_VERSION;
}

} // namespace smelt::audio

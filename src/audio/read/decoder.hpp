#pragma once

#include "base/bytes.hpp"

#include <algorithm>
#include <cstdio>
#include <optional>
#include <string>

namespace smelt::audio {

/// A file that is open for decoding, and whose bytes outlive this. Nothing in it has been checked.
struct Decoder {
    /// "pcm", "float", "vorbis" and so on.
    std::string format;
    /// Zero if the format is lossy.
    int bits = 0;
    int rate = 0;
    int channels = 0;
    /// Nothing if only decoding can tell.
    std::optional<std::uint64_t> frames;
    /// Fills `samples` with the next frames and returns how many: zero at the end. Throws Error.
    std::function<std::size_t(std::span<float> samples)> read;
};

/// Both throw Error.
Decoder open_with_sndfile(ByteView file);
Decoder open_with_mpg123(ByteView file);

std::string sndfile_version();
std::string mpg123_version();

/// Bytes in memory as the file that a C library's callbacks expect.
struct MemoryFile {
    ByteView bytes;
    std::int64_t position = 0;

    std::int64_t read(void* out, std::int64_t count) {
        const ByteView rest = bytes.subspan(std::min<std::size_t>(position, bytes.size()));
        count = std::clamp<std::int64_t>(count, 0, std::ssize(rest));
        std::copy_n(rest.begin(), count, static_cast<std::uint8_t*>(out));
        position += count;
        return count;
    }

    std::int64_t seek(std::int64_t offset, int whence) {
        const std::int64_t origin = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? position : std::ssize(bytes);
        if (offset < -origin || offset > INT64_MAX - origin) return -1;
        return position = origin + offset;
    }
};

} // namespace smelt::audio

#pragma once

#include "audio/sound.hpp"
#include "base/bytes.hpp"

namespace smelt::audio {

enum class FileKind { Wav, Aiff, Flac, Ogg, Mp3 };

const char* to_string(FileKind kind);

/// Judges by the first bytes, whatever the file is called. Nothing if they aren't those of a sound.
std::optional<FileKind> identify(ByteView file);

/// A sound file, whose bytes outlive this.
struct Source {
    ByteView file;
    FileKind kind = FileKind::Wav;
    /// "pcm", "float", "vorbis" and so on.
    std::string format;
    /// Zero if the format is lossy.
    int bits = 0;
    /// Its loop lies within it.
    Sound sound;
    /// About the loop, where it isn't quite the one in the file.
    Warnings loop_warnings;
};

/// Throws Error if the file is no sound, is broken or is beyond the limits in sound.hpp.
Source open_source(ByteView file);

/// Passes on exactly the source's frames, in blocks, and all finite. Throws Error if the file doesn't hold them.
void decode(const Source& source, const Sink& sink);

std::string reader_versions();

} // namespace smelt::audio

#pragma once

#include "audio/write/writer.hpp"

namespace smelt::audio {

enum class Container { Ogg, Opus, Wav };

/// What to make of a sound. A zero keeps what the source has.
struct Recipe {
    Container container = Container::Ogg;
    Budget budget;
    int rate = 0;
    int channels = 0;
    /// For WAV: 8, 16, 24 or `float_bits`.
    int bits = 0;
    /// The level to bring the peak to, in decibels from full scale.
    std::optional<double> peak_db;
    /// In the source's frames, to replace its own loop.
    std::optional<Loop> loop;
    bool discard_loop = false;
};

struct BuiltSound {
    Bytes file;
    Warnings warnings;
};

/// Decodes, mixes, resamples, normalises and encodes, holding only the two files in memory. Throws Error.
BuiltSound build_sound(ByteView file, const Recipe& recipe);

struct Estimate {
    double seconds = 0;
    std::uint64_t memory = 0;
};

/// A guess at what `build_sound` takes, from the size and the first bytes of the file.
Estimate estimate_build(const ReadAt& file, std::uint64_t size, const Recipe& recipe);

/// Of the libraries that shape a product.
std::string library_versions();

} // namespace smelt::audio

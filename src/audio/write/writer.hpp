#pragma once

#include "audio/sound.hpp"
#include "base/bytes.hpp"

#include <memory>

namespace smelt::audio {

/// Makes a file of a sound that arrives in blocks.
class Writer {
public:
    Writer() = default;
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    virtual ~Writer() = default;

    /// Whole frames, at least one.
    virtual void add(std::span<const float> samples) = 0;

    /// Once all the sound's frames have been added.
    virtual Bytes finish() = 0;
};

/// How much a lossy encoder may spend.
struct Budget {
    /// From -1 to 10, as for oggenc.
    double quality = 5;
    /// The average for all channels together, in kbit/s. Unless it is zero, it replaces `quality`.
    int bit_rate = 0;
};

/// The depth at which a WAV file holds floats.
constexpr int float_bits = 32;

// These throw Error for what their format can't hold.

/// The layout is in ascending order. Room for the samples is reserved up to `max_reserved` bytes.
std::unique_ptr<Writer> wav_writer(const Sound& sound, int bits, std::uint64_t max_reserved);

/// The layout is a `vorbis_layout`.
std::unique_ptr<Writer> vorbis_writer(const Sound& sound, Budget budget);

/// The same, at `opus_rate`. No bits go to frequencies that `useful_rate` couldn't hold.
std::unique_ptr<Writer> opus_writer(const Sound& sound, Budget budget, int useful_rate);

std::string vorbis_version();
std::string opus_version();

} // namespace smelt::audio

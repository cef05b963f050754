#pragma once

// Sounds to test with, and FFmpeg as the encoder and decoder that we didn't write.

#include "audio/build.hpp"
#include "audio/read/source.hpp"

#include <gmock/gmock.h>

namespace smelt::audio {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Samples = std::vector<float>;

/// Channel N plays `pitch_of(N)`. Low enough for an LFE channel in the fourth.
double pitch_of(int channel);
Samples tones(int frames, int channels = 1, int rate = 48'000, float level = 0.5F);

/// The amplitude of one frequency in one channel.
double level_of(double pitch, const Samples& samples, int channel = 0, int channels = 1, int rate = 48'000);
float peak_of(const Samples& samples);

/// In decibels.
double signal_to_noise(const Samples& signal, const Samples& copy);

/// Of floats, with a plain header and `chunks` after the samples.
Bytes wav_of(const Samples& samples, int channels = 1, int rate = 48'000, const std::string& chunks = {});

/// A `smpl` chunk with one loop.
std::string sampler_chunk(std::uint32_t first, std::uint32_t last, std::uint32_t type = 0);

/// `options` name the output's format.
Bytes ffmpeg(ByteView file, const std::string& options);
Samples ffmpeg_samples(ByteView file);

/// What ffprobe prints for these entries.
std::string ffprobe(ByteView file, const std::string& entries);

Samples our_samples(ByteView file);

/// Why the build fails; empty if it doesn't.
std::string failure_of(ByteView file, const Recipe& recipe = {.container = Container::Wav});

} // namespace smelt::audio

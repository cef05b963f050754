#pragma once

#include "audio/layout.hpp"

#include <functional>
#include <optional>

namespace smelt::audio {

/// In hertz.
constexpr int min_rate = 1000;
constexpr int max_rate = 768'000;
/// Opus counts every length and position at this rate.
constexpr int opus_rate = 48'000;

constexpr int max_channels = 64;
constexpr int max_hours = 12;

/// In frames; `end` is the first one after the loop.
struct Loop {
    std::uint64_t start = 0;
    std::uint64_t end = 0;

    bool operator==(const Loop&) const = default;
};

/// A loop's `end` that stands for the end of the sound.
constexpr std::uint64_t sound_end = UINT64_MAX;

/// All about a sound but its samples. A frame is one sample of each channel.
struct Sound {
    int rate = 0;
    Layout layout;
    std::uint64_t frames = 0;
    std::optional<Loop> loop;

    int channels() const { return static_cast<int>(layout.size()); }
    double seconds() const { return static_cast<double>(frames) / rate; }
};

/// Takes the next whole frames of a sound, with full scale at 1. It may change them.
using Sink = std::function<void(std::span<float> samples)>;

/// Sounds pass from step to step in blocks of about this many frames, so that their length costs no memory.
constexpr std::size_t block_frames = 4096;

using Warnings = std::vector<std::string>;

/// The part of `loop` that lies within `frames`, with a warning unless that is all of it.
std::optional<Loop> fit_loop(Loop loop, std::uint64_t frames, Warnings& warnings);

/// With its length and its loop rounded to the nearest frame at another rate. Neither shrinks to nothing.
Sound at_rate(Sound sound, int rate);

} // namespace smelt::audio

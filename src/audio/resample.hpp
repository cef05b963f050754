#pragma once

#include "audio/sound.hpp"

#include <memory>

struct soxr;

namespace smelt::audio {

/// Changes the rate of a sound that arrives in blocks, with no delay: `at_rate` says how many frames come out.
class Resampler {
public:
    Resampler(const Sound& sound, int rate, Sink sink);

    void add(std::span<float> samples);
    void finish();

private:
    /// Takes what it can off the front of `samples`.
    void process(std::span<float>& samples);

    /// Null if the rate stays.
    std::unique_ptr<soxr, void (*)(soxr*)> filter_;
    std::size_t channels_;
    std::uint64_t frames_owed_;
    std::vector<float> block_;
    Sink sink_;
};

std::string resampler_version();

} // namespace smelt::audio

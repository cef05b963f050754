#pragma once

#include "audio/sound.hpp"

#include <memory>

struct soxr;

namespace smelt::audio {

/// The samples to assume just before a sound and just after it. Beyond them, and without them, is silence.
struct Surroundings {
    std::vector<float> before;
    std::vector<float> after;
};

/// Changes the rate of a sound that arrives in blocks, with no delay: `at_rate` says how many frames come out.
class Resampler {
public:
    Resampler(const Sound& sound, int rate, Surroundings surroundings, Sink sink);

    void add(std::span<float> samples);
    void finish();

private:
    void lead_in(std::vector<float> before, int rate_in, int rate_out);

    /// Takes what it can off the front of `samples`.
    void process(std::span<float>& samples);

    std::unique_ptr<soxr, void (*)(soxr*)> filter_;
    std::size_t channels_;
    std::uint64_t frames_to_skip_ = 0;
    std::uint64_t frames_owed_;
    std::vector<float> after_;
    std::vector<float> block_;
    Sink sink_;
};

std::string resampler_version();

} // namespace smelt::audio

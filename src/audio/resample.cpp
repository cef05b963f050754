#include "audio/resample.hpp"

#include "base/error.hpp"

#include <fmt/core.h>
#include <soxr.h>

#include <algorithm>

namespace smelt::audio {
namespace {

void check(soxr_error_t failure) {
    if (failure) throw Error(fmt::format("can't resample: {}", failure));
}

} // namespace

Resampler::Resampler(const Sound& sound, int rate, Sink sink)
    : filter_(nullptr, soxr_delete), channels_(sound.layout.size()), frames_owed_(at_rate(sound, rate).frames),
      block_(block_frames * channels_), sink_(std::move(sink)) {
    if (rate == sound.rate) return;
    // Above these 20 bits soxr works in doubles, with an engine that it picks by whether the CPU has AVX.
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, SOXR_HI_PREC_CLOCK);
    soxr_error_t failure = nullptr;
    filter_.reset(soxr_create(sound.rate, rate, channels_, &failure, nullptr, &quality, nullptr));
    check(failure);
}

void Resampler::add(std::span<float> samples) {
    if (!filter_) return sink_(samples);
    while (!samples.empty()) process(samples);
}

void Resampler::finish() {
    if (!filter_) return;
    // Silence pushes out what the filter still holds, for exactly as long as we want; soxr's own flush would round the
    // length its way.
    std::vector<float> silence(block_.size());
    while (frames_owed_ > 0) {
        std::span<float> samples = silence;
        process(samples);
    }
}

void Resampler::process(std::span<float>& samples) {
    std::size_t taken = 0;
    std::size_t made = 0;
    check(soxr_process(filter_.get(), samples.data(), samples.size() / channels_, &taken, block_.data(), block_frames,
                       &made));
    samples = samples.subspan(taken * channels_);
    made = std::min<std::uint64_t>(made, frames_owed_);
    frames_owed_ -= made;
    if (made > 0) sink_(std::span(block_).first(made * channels_));
}

std::string resampler_version() {
    return soxr_version();
}

} // namespace smelt::audio

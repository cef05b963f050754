#include "audio/resample.hpp"

#include "base/error.hpp"

#include <fmt/core.h>
#include <soxr.h>

#include <algorithm>
#include <numeric>

namespace smelt::audio {
namespace {

void check(soxr_error_t failure) {
    if (failure) throw Error(fmt::format("can't resample: {}", failure));
}

} // namespace

Resampler::Resampler(const Sound& sound, int rate, Surroundings surroundings, Sink sink)
    : filter_(nullptr, soxr_delete), channels_(sound.layout.size()), frames_owed_(at_rate(sound, rate).frames),
      after_(std::move(surroundings.after)), block_(block_frames * channels_), sink_(std::move(sink)) {
    // Above these 20 bits soxr works in doubles, with an engine that it picks by whether the CPU has AVX.
    const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, SOXR_HI_PREC_CLOCK);
    soxr_error_t failure = nullptr;
    filter_.reset(soxr_create(sound.rate, rate, channels_, &failure, nullptr, &quality, nullptr));
    check(failure);
    lead_in(std::move(surroundings.before), sound.rate, rate);
}

void Resampler::lead_in(std::vector<float> before, int rate_in, int rate_out) {
    // The sound must start on a frame of both rates, or it would shift by a fraction of one.
    const std::size_t step = rate_in / std::gcd(rate_in, rate_out);
    const std::size_t frames = (before.size() / channels_ + step - 1) / step * step;
    before.insert(before.begin(), frames * channels_ - before.size(), 0);
    frames_to_skip_ = frames * rate_out / rate_in;
    add(before);
}

void Resampler::add(std::span<float> samples) {
    while (!samples.empty()) process(samples);
}

void Resampler::finish() {
    add(after_);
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
    const std::size_t skipped = std::min<std::uint64_t>(made, frames_to_skip_);
    const std::size_t kept = std::min<std::uint64_t>(made - skipped, frames_owed_);
    frames_to_skip_ -= skipped;
    frames_owed_ -= kept;
    if (kept > 0) sink_(std::span(block_).subspan(skipped * channels_, kept * channels_));
}

std::string resampler_version() {
    return soxr_version();
}

} // namespace smelt::audio

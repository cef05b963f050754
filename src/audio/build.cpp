#include "audio/build.hpp"

#include "audio/render.hpp"
#include "audio/resample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::audio {
namespace {

/// A header may lie about the length, so it gets room for at most this many times the file's size in advance.
constexpr std::uint64_t plausible_growth = 64;

/// Lossy formats can hold samples beyond full scale, but their encoders aren't made for much more than 6 dB.
constexpr float lossy_ceiling = 2;
/// Resampling or decoding a loud sound nearly always overshoots a little; this is 1 dB.
constexpr float tolerated_overshoot = 1.122F;

/// For levels up to 0 dB. It takes square roots, which unlike `pow` are the same on every CPU.
double amplitude_of(double decibels) {
    double exponent = -decibels / 20;
    double amplitude = 1;
    for (double factor = 0.1; exponent > 0 && factor < 1; factor = std::sqrt(factor)) {
        for (; exponent >= 1; exponent -= 1) amplitude *= factor;
        exponent *= 2;
    }
    return amplitude;
}

Layout product_layout(const Layout& source, const Recipe& recipe) {
    const int channels = recipe.channels > 0 ? recipe.channels : static_cast<int>(source.size());
    if (recipe.container != Container::Wav) return vorbis_layout(channels);
    if (channels != std::ssize(source)) return standard_layout(channels);
    Layout layout = source;
    std::ranges::sort(layout);
    return layout;
}

int product_bits(const Source& source, const Recipe& recipe) {
    if (recipe.bits > 0) return recipe.bits;
    if (source.bits == 0) return 16;
    return std::min(source.bits, float_bits);
}

std::optional<Loop> choose_loop(const Source& source, const Recipe& recipe, Warnings& warnings) {
    if (recipe.discard_loop) return std::nullopt;
    if (recipe.loop) return fit_loop(*recipe.loop, source.sound.frames, warnings);
    warnings.insert(warnings.end(), source.loop_warnings.begin(), source.loop_warnings.end());
    return source.sound.loop;
}

Sound plan_product(const Sound& source, const Recipe& recipe, Warnings& warnings) {
    const int wanted_rate = recipe.rate > 0 ? recipe.rate : source.rate;
    Sound product = at_rate(source, recipe.container == Container::Opus ? opus_rate : wanted_rate);
    product.layout = product_layout(source.layout, recipe);
    if (recipe.channels == 0 && !Mixer(source.layout, product.layout).only_reorders()) {
        warnings.push_back(fmt::format("Ogg has no layout for the speakers {}, so they are mixed to {}; set "
                                       "channel_count, or container = \"wav\"",
                                       to_string(source.layout), to_string(product.layout)));
    }
    return product;
}

std::unique_ptr<Writer> open_writer(const Source& source, const Sound& product, const Recipe& recipe) {
    switch (recipe.container) {
    case Container::Ogg: return vorbis_writer(product, recipe.budget);
    case Container::Opus:
        return opus_writer(product, recipe.budget,
                           std::min(source.sound.rate, recipe.rate > 0 ? recipe.rate : max_rate));
    case Container::Wav: break;
    }
    return wav_writer(product, product_bits(source, recipe), source.file.size() * plausible_growth);
}

/// Rendering twice costs less than encoding once, and saves holding the whole sound.
double normalising_gain(const Source& source, const Sound& product, double peak_db) {
    float peak = 0;
    render(source, product.layout, product.rate, [&](std::span<float> samples) {
        for (const float sample : samples) peak = std::max(peak, std::abs(sample));
    });
    return peak > 0 ? amplitude_of(peak_db) / peak : 1;
}

float ceiling_of(const Source& source, const Recipe& recipe) {
    if (recipe.container != Container::Wav) return lossy_ceiling;
    return product_bits(source, recipe) == float_bits ? HUGE_VALF : 1;
}

} // namespace

BuiltSound build_sound(ByteView file, const Recipe& recipe) {
    Warnings warnings;
    Source source = open_source(file);
    source.sound.loop = choose_loop(source, recipe, warnings);
    const Sound product = plan_product(source.sound, recipe, warnings);

    const auto writer = open_writer(source, product, recipe);
    const double gain = recipe.peak_db ? normalising_gain(source, product, *recipe.peak_db) : 1;
    const float ceiling = ceiling_of(source, recipe);
    float peak = 0;
    render(source, product.layout, product.rate, [&](std::span<float> samples) {
        for (float& sample : samples) {
            const auto scaled = static_cast<float>(sample * gain);
            peak = std::max(peak, std::abs(scaled));
            sample = std::clamp(scaled, -ceiling, ceiling);
        }
        writer->add(samples);
    });
    if (peak > ceiling * tolerated_overshoot) {
        warnings.push_back(fmt::format(
            "the sound peaks {:.1f} dB above full scale and is clipped; set normalize = true", 20 * std::log10(peak)));
    }
    return {writer->finish(), std::move(warnings)};
}

std::string library_versions() {
    return fmt::format("{} {} {} {}", reader_versions(), resampler_version(), vorbis_version(), opus_version());
}

} // namespace smelt::audio

#include "audio/sounds.hpp"

#include "base/byte_io.hpp"
#include "support/files.hpp"

#include <cmath>
#include <complex>
#include <numbers>

namespace smelt::audio {
namespace {

constexpr double turn = 2 * std::numbers::pi;

std::string words(std::initializer_list<std::uint32_t> values) {
    return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(std::uint32_t)};
}

std::string chunk(const std::string& name, const std::string& body) {
    return name + words({static_cast<std::uint32_t>(body.size())}) + body;
}

/// Runs a command that reads the file "in" and writes the file "out".
std::string run_on(ByteView file, const std::string& command) {
    const test::TempFolder folder;
    folder.write("in", file);
    if (std::system(("cd '" + folder.path() + "' && " + command).c_str()) != 0) throw Error("failed: " + command);
    return folder.read("out");
}

} // namespace

double pitch_of(int channel) {
    return channel == 3 ? 60 : 400 + 200 * channel;
}

Samples tones(int frames, int channels, int rate, float level) {
    Samples samples;
    for (int frame = 0; frame < frames; ++frame) {
        for (int c = 0; c < channels; ++c) samples.push_back(level * std::cos(turn * pitch_of(c) * frame / rate));
    }
    return samples;
}

double level_of(double pitch, const Samples& samples, int channel, int channels, int rate) {
    const int frames = static_cast<int>(samples.size()) / channels;
    std::complex<double> sum;
    for (int frame = 0; frame < frames; ++frame) {
        sum += std::polar(1.0, turn * pitch * frame / rate) * double{samples[frame * channels + channel]};
    }
    return 2 * std::abs(sum) / frames;
}

float peak_of(const Samples& samples) {
    return std::max(std::ranges::max(samples), -std::ranges::min(samples));
}

double signal_to_noise(const Samples& signal, const Samples& copy) {
    double power = 0;
    double noise = 0;
    for (std::size_t i = 0; i < signal.size(); ++i) {
        power += std::pow(signal[i], 2);
        noise += std::pow(signal[i] - copy.at(i), 2);
    }
    return 10 * std::log10(power / noise);
}

Bytes wav_of(const Samples& samples, int channels, int rate, const std::string& chunks) {
    const std::uint32_t frame_size = 4 * channels;
    const std::uint32_t hertz = rate;
    const std::string format = words({3U | channels << 16, hertz, hertz * frame_size, frame_size | 32 << 16});
    const std::string data(reinterpret_cast<const char*>(samples.data()), samples.size() * sizeof(float));
    return to_bytes(chunk("RIFF", "WAVE" + chunk("fmt ", format) + chunk("data", data) + chunks));
}

std::string sampler_chunk(std::uint32_t first, std::uint32_t last, std::uint32_t type) {
    return chunk("smpl", words({0, 0, 0, 60, 0, 0, 0, 1, 0, 0, type, first, last, 0, 0}));
}

Bytes ffmpeg(ByteView file, const std::string& options) {
    return to_bytes(run_on(file, "ffmpeg -nostdin -v error -i in " + options + " out"));
}

Samples ffmpeg_samples(ByteView file) {
    const Bytes bytes = ffmpeg(file, "-f f32le");
    Samples samples(bytes.size() / sizeof(float));
    std::ranges::copy(bytes, reinterpret_cast<std::uint8_t*>(samples.data()));
    return samples;
}

std::string ffprobe(ByteView file, const std::string& entries) {
    return run_on(file, "ffprobe -v error -of default=nw=1 -show_entries " + entries + " in > out");
}

Samples our_samples(ByteView file) {
    Samples all;
    decode(open_source(file), [&](std::span<float> samples) { all.insert(all.end(), samples.begin(), samples.end()); });
    return all;
}

std::string failure_of(ByteView file, const Recipe& recipe) {
    try {
        build_sound(file, recipe);
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace smelt::audio

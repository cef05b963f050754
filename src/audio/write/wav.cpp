#include "audio/write/writer.hpp"
#include "base/byte_io.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace smelt::audio {
namespace {

constexpr std::uint16_t integer_tag = 1;
constexpr std::uint16_t float_tag = 3;
constexpr std::uint16_t extensible_tag = 0xfffe;

/// What follows the plain tag in the GUID that names an extensible file's format.
constexpr std::array<std::uint8_t, 14> guid_tail{0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71};

template <typename T>
void append_all(Bytes& out, std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) append_value(out, static_cast<T>(value));
}

void append_chunk_header(Bytes& out, std::string_view name, std::uint64_t size) {
    append(out, as_bytes(name));
    append_all<std::uint32_t>(out, {size});
}

void append_chunk(Bytes& out, std::string_view name, ByteView body) {
    append_chunk_header(out, name, body.size());
    append(out, body);
}

/// Mono and stereo get the plain form at any depth, since small loaders know no other.
Bytes format_chunk(const Sound& sound, std::uint64_t bits) {
    constexpr std::uint16_t extension_size = 22;
    const std::uint16_t tag = bits == float_bits ? float_tag : integer_tag;
    const bool is_extensible = sound.channels() > 2;
    const std::uint64_t rate = sound.rate;
    const std::uint64_t frame_size = sound.layout.size() * bits / 8;
    Bytes body;
    append_all<std::uint16_t>(body, {is_extensible ? extensible_tag : tag, sound.layout.size()});
    append_all<std::uint32_t>(body, {rate, rate * frame_size});
    append_all<std::uint16_t>(body, {frame_size, bits});
    if (is_extensible) {
        append_all<std::uint16_t>(body, {extension_size, bits});
        append_value(body, mask_of(sound.layout));
        append_value(body, tag);
        append(body, guid_tail);
    } else if (tag == float_tag) {
        append_all<std::uint16_t>(body, {0});
    }
    return body;
}

Bytes sampler_chunk(Loop loop, std::uint64_t rate) {
    constexpr std::uint64_t middle_c = 60;
    const std::uint64_t frame_nanoseconds = 1'000'000'000 / rate;
    Bytes body;
    // Maker, product, period, pitch and its fraction, time code format and offset, loop count, size of further data.
    append_all<std::uint32_t>(body, {0, 0, frame_nanoseconds, middle_c, 0, 0, 0, 1, 0});
    // Name, forwards, first frame, last frame, fraction, for ever.
    append_all<std::uint32_t>(body, {0, 0, loop.start, loop.end - 1, 0, 0});
    return body;
}

/// Rounds to the nearest step with no dither, so that integers come back as they went in.
template <int Bits>
void append_integers(Bytes& out, std::span<const float> samples) {
    constexpr float scale = 1 << (Bits - 1);
    constexpr long silence = Bits == 8 ? 128 : 0;
    out.resize(out.size() + samples.size() * Bits / 8);
    std::uint8_t* next = out.data() + out.size() - samples.size() * Bits / 8;
    for (const float sample : samples) {
        const long step = std::lrint(std::clamp(sample * scale, -scale, scale - 1)) + silence;
        std::memcpy(next, &step, Bits / 8);
        next += Bits / 8;
    }
}

class WavWriter final : public Writer {
public:
    WavWriter(const Sound& sound, int bits, std::uint64_t max_reserved) : bits_(bits) {
        const std::uint64_t data_size = sound.frames * sound.channels() * bits / 8;
        Bytes head = to_bytes("WAVE");
        append_chunk(head, "fmt ", format_chunk(sound, bits));
        if (bits == float_bits) {
            append_chunk_header(head, "fact", sizeof(std::uint32_t));
            append_all<std::uint32_t>(head, {sound.frames});
        }
        append_chunk_header(head, "data", data_size);
        tail_.resize(data_size % 2);
        if (sound.loop) append_chunk(tail_, "smpl", sampler_chunk(*sound.loop, sound.rate));

        const std::uint64_t size = head.size() + data_size + tail_.size();
        if (size > UINT32_MAX) {
            throw Error(fmt::format("the sound would take {}, and a WAV file ends at 4 GiB", describe_size(size)),
                        "lower bit_depth or sample_rate, or use container = \"ogg\"");
        }
        append_chunk_header(file_, "RIFF", size);
        file_.reserve(file_.size() + std::min(size, max_reserved));
        append(file_, head);
    }

    void add(std::span<const float> samples) override {
        switch (bits_) {
        case 8: return append_integers<8>(file_, samples);
        case 16: return append_integers<16>(file_, samples);
        case 24: return append_integers<24>(file_, samples);
        default: return append(file_, {reinterpret_cast<const std::uint8_t*>(samples.data()), samples.size_bytes()});
        }
    }

    Bytes finish() override {
        append(file_, tail_);
        return std::move(file_);
    }

private:
    int bits_;
    Bytes file_;
    Bytes tail_;
};

} // namespace

std::unique_ptr<Writer> wav_writer(const Sound& sound, int bits, std::uint64_t max_reserved) {
    return std::make_unique<WavWriter>(sound, bits, max_reserved);
}

} // namespace smelt::audio

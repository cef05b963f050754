// Opus in Ogg, as RFC 7845 lays it out.

#include "audio/write/ogg.hpp"
#include "audio/write/writer.hpp"
#include "base/byte_io.hpp"

#include <fmt/core.h>
#include <opus_multistream.h>

namespace smelt::audio {
namespace {

/// 20 ms, at which Opus is most efficient.
constexpr int packet_frames = opus_rate / 50;
/// More than a packet of that length takes for one channel.
constexpr std::size_t max_packet_size = 1500;

void check(int status) {
    if (status < 0) throw Error(fmt::format("can't encode Opus: {}", opus_strerror(status)));
}

/// Quality 5 gives 96 kbit/s for stereo, and 10 gives 196. Channels share what they have in common, so each costs less
/// than a lone one.
int bits_per_second(Budget budget, int channels) {
    if (budget.bit_rate > 0) return budget.bit_rate * 1000;
    const double stereo = budget.quality <= 5 ? 36'000 + 12'000 * budget.quality : 20'000 * budget.quality - 4'000;
    return static_cast<int>(stereo * (channels + 1) / 3);
}

int bandwidth_for(int rate) {
    if (rate <= 8000) return OPUS_BANDWIDTH_NARROWBAND;
    if (rate <= 16'000) return OPUS_BANDWIDTH_WIDEBAND;
    return rate <= 24'000 ? OPUS_BANDWIDTH_SUPERWIDEBAND : OPUS_BANDWIDTH_FULLBAND;
}

/// How the channels are spread over mono and stereo streams.
struct Mapping {
    int family = 0;
    int streams = 0;
    int stereo_streams = 0;
    Bytes channels;
};

int family_for(int channels) {
    constexpr int mono_or_stereo = 0;
    constexpr int surround = 1;
    constexpr int no_speakers = 255;
    return channels <= 2 ? mono_or_stereo : channels <= max_standard_channels ? surround : no_speakers;
}

Bytes identity_header(const Mapping& mapping, int pre_skip) {
    constexpr std::uint8_t version = 1;
    Bytes header = to_bytes("OpusHead");
    header.push_back(version);
    header.push_back(mapping.channels.size());
    append_value<std::uint16_t>(header, pre_skip);
    // Not the source's rate: some decoders would go back to that, where the loop's numbers are wrong.
    append_value<std::uint32_t>(header, opus_rate);
    append_value<std::int16_t>(header, 0); // The gain.
    header.push_back(mapping.family);
    if (mapping.family != 0) {
        header.push_back(mapping.streams);
        header.push_back(mapping.stereo_streams);
        append(header, mapping.channels);
    }
    return header;
}

Bytes comment_header(std::span<const std::string> comments) {
    Bytes header = to_bytes("OpusTags");
    const auto append_text = [&](std::string_view text) {
        append_value<std::uint32_t>(header, text.size());
        append(header, as_bytes(text));
    };
    append_text(opus_version());
    append_value<std::uint32_t>(header, comments.size());
    for (const std::string& comment : comments) append_text(comment);
    return header;
}

class OpusWriter final : public Writer {
public:
    OpusWriter(const Sound& sound, Budget budget, int useful_rate)
        : packet_samples_(packet_frames * sound.layout.size()), packet_(max_packet_size * sound.layout.size()) {
        Mapping mapping{.family = family_for(sound.channels()), .channels = Bytes(sound.channels())};
        int status = OPUS_OK;
        encoder_.reset(opus_multistream_surround_encoder_create(
            opus_rate, sound.channels(), mapping.family, &mapping.streams, &mapping.stereo_streams,
            mapping.channels.data(), OPUS_APPLICATION_AUDIO, &status));
        check(status);

        opus_int32 pre_skip = 0;
        check(
            opus_multistream_encoder_ctl(encoder_.get(), OPUS_SET_BITRATE(bits_per_second(budget, sound.channels()))));
        check(opus_multistream_encoder_ctl(encoder_.get(), OPUS_SET_MAX_BANDWIDTH(bandwidth_for(useful_rate))));
        check(opus_multistream_encoder_ctl(encoder_.get(), OPUS_SET_COMPLEXITY(10)));
        check(opus_multistream_encoder_ctl(encoder_.get(), OPUS_GET_LOOKAHEAD(&pre_skip)));
        end_ = pre_skip + static_cast<std::int64_t>(sound.frames);

        for (Bytes header : {identity_header(mapping, pre_skip), comment_header(loop_comments(sound.loop))}) {
            file_.add({.packet = header.data(), .bytes = std::ssize(header)});
            file_.end_page();
        }
    }

    void add(std::span<const float> samples) override {
        for (const float sample : samples) {
            waiting_.push_back(sample);
            if (waiting_.size() == packet_samples_) encode_packet();
        }
    }

    Bytes finish() override {
        while (position_ < end_) encode_packet();
        return file_.finish();
    }

private:
    void encode_packet() {
        waiting_.resize(packet_samples_);
        const int size = opus_multistream_encode_float(encoder_.get(), waiting_.data(), packet_frames, packet_.data(),
                                                       static_cast<opus_int32>(packet_.size()));
        check(size);
        waiting_.clear();
        // A last position that falls short of the packet's end tells decoders to drop the padding.
        position_ = std::min(position_ + packet_frames, end_);
        file_.add({.packet = packet_.data(), .bytes = size, .e_o_s = position_ == end_, .granulepos = position_});
    }

    std::unique_ptr<OpusMSEncoder, void (*)(OpusMSEncoder*)> encoder_{nullptr, opus_multistream_encoder_destroy};
    std::size_t packet_samples_;
    std::vector<float> waiting_;
    Bytes packet_;
    /// In frames, counting the encoder's delay, which decoders skip.
    std::int64_t position_ = 0;
    std::int64_t end_ = 0;
    OggFile file_;
};

} // namespace

std::unique_ptr<Writer> opus_writer(const Sound& sound, Budget budget, int useful_rate) {
    return std::make_unique<OpusWriter>(sound, budget, useful_rate);
}

std::string opus_version() {
    return opus_get_version_string();
}

} // namespace smelt::audio

#include "audio/write/ogg.hpp"
#include "audio/write/writer.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <vorbis/vorbisenc.h>

namespace smelt::audio {
namespace {

constexpr int max_vorbis_rate = 200'000;

/// One of libvorbis's structures, which may be cleared even if it was never set up.
template <typename T, auto Clear>
struct Owned : T {
    Owned() : T{} {}
    Owned(const Owned&) = delete;
    Owned& operator=(const Owned&) = delete;
    ~Owned() { Clear(this); }
};

bool set_up(vorbis_info& info, const Sound& sound, Budget budget) {
    constexpr long no_limit = -1;
    if (budget.bit_rate == 0) {
        return vorbis_encode_init_vbr(&info, sound.channels(), sound.rate, static_cast<float>(budget.quality / 10)) ==
               0;
    }
    return vorbis_encode_init(&info, sound.channels(), sound.rate, no_limit, budget.bit_rate * 1000L, no_limit) == 0;
}

class VorbisWriter final : public Writer {
public:
    VorbisWriter(const Sound& sound, Budget budget) {
        if (sound.rate > max_vorbis_rate) {
            throw Error(fmt::format("Vorbis can't hold {} Hz", sound.rate), "set sample_rate = 48000");
        }
        vorbis_info_init(&info_);
        if (!set_up(info_, sound, budget)) {
            const std::string wish = budget.bit_rate > 0 ? fmt::format("bit_rate = {}", budget.bit_rate)
                                                         : fmt::format("sound_quality = {}", budget.quality);
            throw Error(fmt::format("Vorbis has no {} for {} at {} Hz", wish, count_of(sound.channels(), "channel"),
                                    sound.rate),
                        budget.bit_rate > 0 ? "try another, or use sound_quality instead" : "set sample_rate = 48000");
        }
        vorbis_analysis_init(&state_, &info_);
        vorbis_block_init(&state_, &block_);
        write_headers(sound.loop);
    }

    void add(std::span<const float> samples) override {
        const int channels = info_.channels;
        const int frames = static_cast<int>(samples.size()) / channels;
        float** const planes = vorbis_analysis_buffer(&state_, frames);
        for (int channel = 0; channel < channels; ++channel) {
            for (int frame = 0; frame < frames; ++frame) planes[channel][frame] = samples[frame * channels + channel];
        }
        encode(frames);
    }

    Bytes finish() override {
        encode(0);
        return file_.finish();
    }

private:
    void write_headers(const std::optional<Loop>& loop) {
        Owned<vorbis_comment, vorbis_comment_clear> comments;
        for (const std::string& comment : loop_comments(loop)) vorbis_comment_add(&comments, comment.c_str());
        ogg_packet identity;
        ogg_packet tags;
        ogg_packet codebooks;
        vorbis_analysis_headerout(&state_, &comments, &identity, &tags, &codebooks);
        for (const ogg_packet& packet : {identity, tags, codebooks}) file_.add(packet);
        file_.end_page();
    }

    /// No frames end the stream.
    void encode(int frames) {
        vorbis_analysis_wrote(&state_, frames);
        while (vorbis_analysis_blockout(&state_, &block_) == 1) {
            vorbis_analysis(&block_, nullptr);
            vorbis_bitrate_addblock(&block_);
            for (ogg_packet packet; vorbis_bitrate_flushpacket(&state_, &packet) == 1;) write(packet);
        }
    }

    void write(const ogg_packet& packet) {
        // When a sound has only one page, FFmpeg can't tell where it starts and gets its length wrong.
        if (packet.e_o_s) file_.end_page();
        file_.add(packet);
    }

    Owned<vorbis_info, vorbis_info_clear> info_;
    Owned<vorbis_dsp_state, vorbis_dsp_clear> state_;
    Owned<vorbis_block, vorbis_block_clear> block_;
    OggFile file_;
};

} // namespace

std::unique_ptr<Writer> vorbis_writer(const Sound& sound, Budget budget) {
    return std::make_unique<VorbisWriter>(sound, budget);
}

std::string vorbis_version() {
    return vorbis_version_string();
}

} // namespace smelt::audio

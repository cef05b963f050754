#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace smelt::audio {

/// In the order of the bits of a WAV file's channel mask.
enum class Speaker {
    Left,
    Right,
    Center,
    Lfe,
    BackLeft,
    BackRight,
    LeftOfCenter,
    RightOfCenter,
    BackCenter,
    SideLeft,
    SideRight,
    Top,
    TopLeft,
    TopCenter,
    TopRight,
    TopBackLeft,
    TopBackCenter,
    TopBackRight,
    /// A channel that is meant for no particular speaker.
    None,
};

/// The speaker of each channel, in the order stored. Either all are `None`, or none is.
using Layout = std::vector<Speaker>;

/// The most channels whose speakers go without saying: 7.1.
constexpr int max_standard_channels = 8;

/// What this many channels mean in FLAC, and in a WAV file with no mask.
Layout standard_layout(int channels);

/// The same speakers in the order of Vorbis and Opus.
Layout vorbis_layout(int channels);

Layout layout_of_mask(std::uint32_t mask);
std::uint32_t mask_of(const Layout& layout);

/// "FL FR FC LFE BL BR".
std::string to_string(const Layout& layout);

/// Turns frames for one set of speakers into frames for another. Samples within -1 to 1 stay so.
class Mixer {
public:
    /// Throws Error if the layouts differ and one has no speakers.
    Mixer(const Layout& from, const Layout& to);

    /// Whether every channel comes through on its own and unchanged.
    bool only_reorders() const;

    void mix(std::span<const float> samples, std::vector<float>& mixed) const;

private:
    struct Route {
        std::size_t from = 0;
        std::size_t to = 0;
        float gain = 1;
    };

    void route(std::size_t channel, Speaker speaker, float gain, const Layout& to);

    std::size_t channels_in_;
    std::size_t channels_out_;
    std::vector<Route> routes_;
};

} // namespace smelt::audio

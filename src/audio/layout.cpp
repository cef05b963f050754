// Down-mixing follows ITU-R BS.775: a missing speaker's signal goes to its neighbours at -3 dB, and the LFE is dropped.

#include "audio/layout.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numbers>

namespace smelt::audio {
namespace {

using enum Speaker;

constexpr float half_power = std::numbers::sqrt2_v<float> / 2;

std::uint32_t bit_of(Speaker speaker) {
    return speaker == None ? 0 : 1U << static_cast<int>(speaker);
}

} // namespace

Layout vorbis_layout(int channels) {
    switch (channels) {
    case 1: return {Center};
    case 2: return {Left, Right};
    case 3: return {Left, Center, Right};
    case 4: return {Left, Right, BackLeft, BackRight};
    case 5: return {Left, Center, Right, BackLeft, BackRight};
    case 6: return {Left, Center, Right, BackLeft, BackRight, Lfe};
    case 7: return {Left, Center, Right, SideLeft, SideRight, BackCenter, Lfe};
    case 8: return {Left, Center, Right, SideLeft, SideRight, BackLeft, BackRight, Lfe};
    default: return Layout(channels, None);
    }
}

Layout standard_layout(int channels) {
    Layout layout = vorbis_layout(channels);
    std::ranges::sort(layout);
    return layout;
}

Layout layout_of_mask(std::uint32_t mask) {
    Layout layout;
    for (int bit = 0; bit < static_cast<int>(None); ++bit) {
        if (mask >> bit & 1) layout.push_back(static_cast<Speaker>(bit));
    }
    return layout;
}

std::uint32_t mask_of(const Layout& layout) {
    std::uint32_t mask = 0;
    for (const Speaker speaker : layout) mask |= bit_of(speaker);
    return mask;
}

std::string to_string(const Layout& layout) {
    constexpr std::array names{"FL", "FR", "FC", "LFE", "BL",  "BR",  "FLC", "FRC", "BC",
                               "SL", "SR", "TC", "TFL", "TFC", "TFR", "TBL", "TBC", "TBR"};
    if (mask_of(layout) == 0) return "none";
    std::vector<std::string> words;
    for (const Speaker speaker : layout) words.emplace_back(names.at(static_cast<std::size_t>(speaker)));
    return join(words, " ");
}

Mixer::Mixer(const Layout& from, const Layout& to) : channels_in_(from.size()), channels_out_(to.size()) {
    if (mask_of(from) == 0 || mask_of(to) == 0) {
        if (from.size() != to.size()) {
            throw Error(fmt::format("the file doesn't say which speakers its {} channels are for", from.size()),
                        "leave channel_count at 0, or save it with a channel mask");
        }
        for (std::size_t channel = 0; channel < from.size(); ++channel) routes_.push_back({channel, channel});
        return;
    }
    for (std::size_t channel = 0; channel < from.size(); ++channel) route(channel, from[channel], 1, to);

    // One scale for all keeps the balance, and brings the fullest speaker to exactly full scale.
    std::vector<float> totals(to.size());
    for (const Route& one : routes_) totals[one.to] += one.gain;
    for (Route& one : routes_) one.gain /= std::ranges::max(totals);
}

void Mixer::route(std::size_t channel, Speaker speaker, float gain, const Layout& to) {
    if (const auto found = std::ranges::find(to, speaker); found != to.end()) {
        routes_.push_back({channel, static_cast<std::size_t>(found - to.begin()), gain});
        return;
    }
    const auto move = [&](Speaker other) { route(channel, other, gain, to); };
    const auto share = [&](std::initializer_list<Speaker> others) {
        for (const Speaker other : others) route(channel, other, gain * half_power, to);
    };
    // The surrounds of 5.1 are called "side" by some programs and "back" by others.
    const auto surround = [&](Speaker twin, Speaker front) {
        mask_of(to) & bit_of(twin) ? move(twin) : share({front});
    };
    switch (speaker) {
    case Left:
    case Right: return share({Center});
    case Center: return share({Left, Right});
    case BackLeft: return surround(SideLeft, Left);
    case BackRight: return surround(SideRight, Right);
    case SideLeft: return surround(BackLeft, Left);
    case SideRight: return surround(BackRight, Right);
    case BackCenter: return share({BackLeft, BackRight});
    case LeftOfCenter:
    case TopLeft: return move(Left);
    case RightOfCenter:
    case TopRight: return move(Right);
    case Top:
    case TopCenter: return move(Center);
    case TopBackLeft: return move(BackLeft);
    case TopBackCenter: return move(BackCenter);
    case TopBackRight: return move(BackRight);
    case Lfe:
    case None: return;
    }
}

bool Mixer::only_reorders() const {
    return routes_.size() == channels_in_ && std::ranges::all_of(routes_, [](Route one) { return one.gain == 1; });
}

void Mixer::mix(std::span<const float> samples, std::vector<float>& mixed) const {
    const std::size_t frames = samples.size() / channels_in_;
    mixed.assign(frames * channels_out_, 0);
    for (const Route& one : routes_) {
        for (std::size_t frame = 0; frame < frames; ++frame) {
            mixed[frame * channels_out_ + one.to] += one.gain * samples[frame * channels_in_ + one.from];
        }
    }
}

} // namespace smelt::audio

#include "audio/sound.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::audio {

std::optional<Loop> fit_loop(Loop loop, std::uint64_t frames, Warnings& warnings) {
    if (loop.start >= frames) {
        warnings.push_back(fmt::format("the loop starts at frame {}, outside the sound's {} frames, so it is left out",
                                       loop.start, frames));
        return std::nullopt;
    }
    if (loop.end <= loop.start) {
        warnings.push_back(
            fmt::format("the loop from frame {} to {} is empty, so it is left out", loop.start, loop.end));
        return std::nullopt;
    }
    if (loop.end > frames && loop.end != sound_end) {
        warnings.push_back(fmt::format("the loop ends at frame {}, outside the sound's {} frames, so it is cut short",
                                       loop.end, frames));
    }
    return Loop{loop.start, std::min(loop.end, frames)};
}

Sound at_rate(Sound sound, int rate) {
    const auto rescale = [&](std::uint64_t frame) { return (frame * rate + sound.rate / 2) / sound.rate; };
    if (sound.frames > 0) sound.frames = std::max<std::uint64_t>(rescale(sound.frames), 1);
    if (sound.loop) {
        const std::uint64_t start = std::min(rescale(sound.loop->start), sound.frames - 1);
        sound.loop = Loop{start, std::max(rescale(sound.loop->end), start + 1)};
    }
    sound.rate = rate;
    return sound;
}

} // namespace smelt::audio

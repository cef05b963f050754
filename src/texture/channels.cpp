#include "texture/channels.hpp"

#include "texture/image.hpp"

#include <algorithm>
#include <cassert>

namespace smelt::texture {
namespace {

template <typename Channel>
void note_row(const Channel* row, int width, ChannelUse& use) {
    const auto any_pixel = [&](auto test) {
        bool found = false;
        for (int x = 0; x < width; ++x) found |= test(row + 4 * x);
        return found;
    };
    use.color = use.color || any_pixel([](const Channel* p) { return (p[0] != p[1]) | (p[1] != p[2]); });
    use.blue = use.blue || any_pixel([](const Channel* p) { return p[2] > 0; });
    use.alpha = use.alpha || any_pixel([](const Channel* p) { return p[3] < full_scale<Channel>; });
}

bool holds(Format format, ChannelUse use) {
    switch (info(format).channels) {
    case 1: return !use.alpha && !use.color;
    case 2: return !use.alpha && !use.blue;
    case 3: return !use.alpha;
    default: return true;
    }
}

} // namespace

ChannelUse used_channels(PixelView pixels) {
    ChannelUse use;
    with_channel_type(pixels.depth, [&]<typename Channel>(Channel) {
        for (int y = 0; y < pixels.height; ++y) note_row(pixels.row<Channel>(y), pixels.width, use);
    });
    return use;
}

Format choose_format(std::span<const Format> candidates, ChannelUse use) {
    assert(!candidates.empty());
    const auto found = std::ranges::find_if(candidates, [&](Format format) { return holds(format, use); });
    return found == candidates.end() ? candidates.back() : *found;
}

} // namespace smelt::texture

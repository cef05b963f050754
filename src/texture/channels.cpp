#include "texture/channels.hpp"

#include "texture/image.hpp"

#include <algorithm>
#include <cstring>

namespace smelt::texture {
namespace {

/// An opaque image is read to its end, so 8-bit alpha is checked a word at a time.
template <typename Channel>
bool is_opaque(const Channel* row, int width) {
    if constexpr (std::is_same_v<Channel, std::uint8_t>) {
        using Words [[gnu::vector_size(16)]] = std::uint32_t;
        Words all = ~Words{}, next;
        for (; width >= 4; width -= 4, row += sizeof next) {
            std::memcpy(&next, row, sizeof next);
            all &= next;
        }
        if ((all[0] & all[1] & all[2] & all[3]) >> 24 != 255) return false;
    }
    for (int x = 0; x < width; ++x) {
        if (row[4 * x + 3] < full_scale<Channel>) return false;
    }
    return true;
}

template <typename Channel>
void note_row(const Channel* row, int width, ChannelUse& use) {
    const auto any_pixel = [&](auto test) {
        bool found = false;
        for (int x = 0; x < width; ++x) found |= test(row + 4 * x);
        return found;
    };
    use.color = use.color || any_pixel([](const Channel* p) { return (p[0] != p[1]) | (p[1] != p[2]); });
    use.blue = use.blue || any_pixel([](const Channel* p) { return p[2] > 0; });
    if constexpr (std::is_floating_point_v<Channel>) {
        use.negative = use.negative || std::any_of(row, row + 4 * width, [](float value) { return value < 0; });
    }
    if (use.partial_alpha || is_opaque(row, width)) return;
    use.alpha = true;
    use.partial_alpha = any_pixel([](const Channel* p) { return (p[3] > 0) & (p[3] < full_scale<Channel>); });
}

} // namespace

ChannelUse used_channels(PixelView pixels, ChannelUse use) {
    with_channel_type(pixels.depth, [&]<typename Channel>(Channel) {
        for (int y = 0; y < pixels.height; ++y) note_row(pixels.row<Channel>(y), pixels.width, use);
    });
    return use;
}

bool is_opaque_row(PixelView pixels, int y) {
    bool opaque = false;
    with_channel_type(pixels.depth,
                      [&]<typename Channel>(Channel) { opaque = is_opaque(pixels.row<Channel>(y), pixels.width); });
    return opaque;
}

bool holds(Format format, ChannelUse use) {
    if (is_luminance(format) && use.color) return false;
    switch (info(format).channels) {
    case 1: return !use.alpha && !use.color;
    case 2: return !use.alpha && !use.blue;
    case 3: return !use.alpha;
    default: return format != Format::Bc1a || !use.partial_alpha;
    }
}

} // namespace smelt::texture

#pragma once

#include "texture/image.hpp"

#include <algorithm>

namespace smelt::bench {

/// The part of an image that peers were measured on: its centre, at most 1024 a side, with sides a multiple of 8 and
/// the corner a multiple of 4.
inline texture::Image centre_of(texture::PixelView whole) {
    const auto kept = [](int side) { return std::min(side, 1024) / 8 * 8; };
    const auto margin = [&](int side) { return (side - kept(side)) / 8 * 4; };
    return crop(whole, margin(whole.width), margin(whole.height), {kept(whole.width), kept(whole.height)});
}

} // namespace smelt::bench

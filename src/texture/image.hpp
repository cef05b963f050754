#pragma once

#include "texture/codec/pixels.hpp"

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <type_traits>

namespace smelt::texture {

/// The longest side that GPUs accept, and so the longest that is read.
constexpr int max_side = 16384;

struct Extent {
    int width = 0;
    int height = 0;

    std::size_t area() const { return static_cast<std::size_t>(width) * height; }
    bool operator==(const Extent&) const = default;
};

inline Extent extent_of(PixelView pixels) {
    return {pixels.width, pixels.height};
}

/// The size that a file claims. Throws Error if it is empty or a side is over `max_side`.
Extent checked_extent(std::int64_t width, std::int64_t height);

/// What the red, green and blue values mean, at any depth. Alpha is always linear.
enum class Colorspace { Srgb, Linear };

/// RGBA pixels with straight alpha: rows from the top, with nothing between them.
class Image {
public:
    Image() = default;

    /// The pixels start undefined, so their memory costs nothing until it is written. `spare_bytes` follow them, for
    /// a decoder that works in place.
    Image(Extent extent, Depth depth, std::size_t spare_bytes = 0);

    Extent extent() const { return extent_; }
    int width() const { return extent_.width; }
    int height() const { return extent_.height; }
    Depth depth() const { return depth_; }

    PixelView view() const { return {pixels_.get(), width(), height(), depth_}; }
    std::span<std::uint8_t> bytes() { return {pixels_.get(), extent_.area() * bytes_per_pixel(depth_)}; }

    /// The channels of row `y`; `Channel` is the type that the depth names.
    template <typename Channel>
    Channel* row(int y) {
        return reinterpret_cast<Channel*>(pixels_.get()) + std::size_t{4} * width() * y;
    }

private:
    Extent extent_;
    Depth depth_ = Depth::U8;
    std::unique_ptr<std::uint8_t[]> pixels_;
};

/// Calls `body` with a value of the type that `depth` names, so that one generic lambda serves every depth.
auto with_channel_type(Depth depth, auto&& body) {
    if (depth == Depth::U8) return body(std::uint8_t{});
    if (depth == Depth::U16) return body(std::uint16_t{});
    return body(float{});
}

/// The value of a channel that stands for 1.
template <typename Channel>
constexpr Channel full_scale = std::is_integral_v<Channel> ? std::numeric_limits<Channel>::max() : 1;

template <typename Channel>
float to_unit(Channel value) {
    return static_cast<float>(value) / full_scale<Channel>;
}

/// The nearest value of a channel. Integer channels clamp, and take NaN as 0.
template <typename Channel>
Channel from_unit(float value) {
    if constexpr (std::is_integral_v<Channel>) {
        const float half_up = value * full_scale<Channel> + 0.5f;
        return value >= 1 ? full_scale<Channel> : value > 0 ? static_cast<Channel>(half_up) : 0;
    } else {
        return value;
    }
}

/// The same values at another depth, rounded as `from_unit` does.
Image convert_depth(PixelView pixels, Depth depth);

/// How many rows of that width make a piece of work worth handing to another thread.
constexpr std::size_t rows_per_task(int width) {
    constexpr std::size_t pixels_per_task = 1 << 16;
    return (pixels_per_task + width - 1) / width;
}

/// Calls `body(begin, end)` on bands of an image's rows, on several threads.
void for_each_band(Extent extent, const std::function<void(int, int)>& body);

/// An image that several stages or platforms may hold. Nobody changes it but through `to_edit`.
using SharedImage = std::shared_ptr<Image>;

inline SharedImage share(Image image) {
    return std::make_shared<Image>(std::move(image));
}

/// The image itself if nobody else holds it; else a copy, which takes its place.
Image& to_edit(SharedImage& image);

/// A rectangle of `pixels`.
Image crop(PixelView pixels, int left, int top, Extent extent);

} // namespace smelt::texture

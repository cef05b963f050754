#include "texture/difference.hpp"

#include "base/portable_math.hpp"
#include "texture/codec/half.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <vector>

namespace smelt::texture {
namespace {

/// Row `y`'s values on the scale that they are compared on.
void read_row(PixelView pixels, int y, bool as_half_bits, std::span<float> out) {
    with_channel_type(pixels.depth, [&]<typename Channel>(Channel) {
        std::transform(pixels.row<Channel>(y), pixels.row<Channel>(y + 1), out.begin(), [&](Channel channel) {
            const float value = to_unit(channel);
            if (!as_half_bits) return value > 0 ? std::min(value, 1.0f) : 0;
            return std::copysign(static_cast<float>(to_half(std::abs(value))) / to_half(largest_half), value);
        });
    });
}

/// Calls `body(y, differences)` for each row, on several threads.
void for_each_row(PixelView a, PixelView b, const auto& body) {
    const bool as_half_bits = a.depth == Depth::F32 && b.depth == Depth::F32;
    for_each_band(extent_of(a), [&](int begin, int end) {
        std::vector<float> first(4 * a.width), second(4 * a.width);
        for (int y = begin; y < end; ++y) {
            read_row(a, y, as_half_bits, first);
            read_row(b, y, as_half_bits, second);
            for (std::size_t i = 0; i < first.size(); ++i) first[i] = std::abs(first[i] - second[i]);
            body(y, first);
        }
    });
}

} // namespace

void Difference::add(PixelView a, PixelView b) {
    // Rows are summed apart and then in order, so threads can't change the rounding.
    std::vector<Difference> rows(a.height);
    for_each_row(a, b, [&](int y, std::span<const float> differences) {
        for (std::size_t i = 0; i < differences.size(); ++i) {
            const double difference = differences[i];
            rows[y].squares[i % 4] += difference * difference;
            rows[y].largest[i % 4] = std::max(rows[y].largest[i % 4], difference);
        }
    });
    for (const Difference& row : rows) {
        for (std::size_t c = 0; c < 4; ++c) {
            squares[c] += row.squares[c];
            largest[c] = std::max(largest[c], row.largest[c]);
        }
    }
    texels += extent_of(a).area();
}

double Difference::psnr(int first, int count) const {
    const double sum = std::accumulate(squares.begin() + first, squares.begin() + first + count, 0.0);
    if (sum == 0) return std::numeric_limits<double>::infinity();
    return 10 * portable_log(static_cast<double>(texels) * count / sum) / std::numbers::ln10;
}

Image difference_image(PixelView a, PixelView b, int channels, double gain) {
    Image image(extent_of(a), Depth::U8);
    for_each_row(a, b, [&](int y, std::span<const float> differences) {
        auto* out = image.row<std::uint8_t>(y);
        const auto counted = [&](std::size_t i) { return static_cast<int>(i % 4) < channels ? differences[i] : 0; };
        for (std::size_t i = 0; i < differences.size(); ++i) {
            out[i] = i % 4 == 3 ? 255 : from_unit<std::uint8_t>((counted(i) + counted(i | 3)) * gain);
        }
    });
    return image;
}

} // namespace smelt::texture

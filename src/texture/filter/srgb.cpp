#include "texture/filter/srgb.hpp"

#include "base/portable_math.hpp"
#include "texture/image.hpp"

#include <algorithm>
#include <vector>

namespace smelt::texture {

float srgb_to_linear(float encoded) {
    return static_cast<float>(encoded <= 0.04045 ? encoded / 12.92 : portable_pow((encoded + 0.055) / 1.055, 2.4));
}

float linear_to_srgb(float linear) {
    return static_cast<float>(linear <= 0.0031308 ? linear * 12.92 : 1.055 * portable_pow(linear, 1 / 2.4) - 0.055);
}

template <typename Channel>
std::span<const float> srgb_to_linear_table() {
    static const std::vector<float> table = [] {
        std::vector<float> values(full_scale<Channel> + 1);
        for (std::size_t i = 0; i < values.size(); ++i) values[i] = srgb_to_linear(to_unit(static_cast<Channel>(i)));
        return values;
    }();
    return table;
}

template std::span<const float> srgb_to_linear_table<std::uint8_t>();
template std::span<const float> srgb_to_linear_table<std::uint16_t>();

const Srgb8Encoder& Srgb8Encoder::instance() {
    static const Srgb8Encoder encoder;
    return encoder;
}

Srgb8Encoder::Srgb8Encoder() {
    const auto start_of = [](int code) { return static_cast<std::int32_t>(srgb_to_linear((code - 0.5f) / 255) * one); };
    constexpr std::int32_t bucket_size = 1 << bucket_bits;
    int next_code = 1;
    std::int32_t next_start = start_of(next_code);
    for (std::int32_t begin = 0; begin <= one; begin += bucket_size) {
        if (begin >= next_start) next_start = start_of(++next_code);
        offsets_[begin >> bucket_bits] = next_code * bucket_size - std::min(next_start, begin + bucket_size);
    }
}

} // namespace smelt::texture

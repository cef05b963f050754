#include "model/exchange/shading.hpp"

#include "base/portable_math.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::model::exchange {
namespace {

float decode_srgb(float encoded) {
    return static_cast<float>(encoded <= 0.04045F ? encoded / 12.92 : portable_pow((encoded + 0.055) / 1.055, 2.4));
}

/// Most colours were bytes once, and a scan has millions of them.
float decode_srgb_quickly(float encoded) {
    static const auto table = [] {
        std::array<float, 256> decoded{};
        for (int byte = 0; byte < 256; ++byte) decoded[byte] = decode_srgb(static_cast<float>(byte) / 255);
        return decoded;
    }();
    if (!std::isfinite(encoded)) return encoded;
    const auto byte = std::lround(std::clamp(encoded, 0.0F, 1.0F) * 255);
    return static_cast<float>(byte) / 255 == encoded ? table[byte] : decode_srgb(encoded);
}

} // namespace

material::Material plain_material() {
    material::Material plain;
    plain.parameters["base_color"].numbers = {1, 1, 1, 1};
    plain.parameters["metallic"].numbers = {0};
    plain.parameters["roughness"].numbers = {1};
    plain.parameters["emissive"].numbers = {0, 0, 0};
    return plain;
}

float roughness_from_exponent(double exponent) {
    // The exponent is 2 / alpha^2 - 2, and alpha is the square of the roughness.
    return static_cast<float>(std::sqrt(std::sqrt(2 / (std::max(exponent, 0.0) + 2))));
}

std::string preset_of(std::string_view slot) {
    const std::string preset = material::preset_for_slot(slot);
    return preset.empty() ? "color" : preset;
}

void place_texture(material::Slot& slot, const Vec2& scale, const Vec2& offset) {
    slot.scale = scale;
    slot.offset = {offset[0], 1 - scale[1] - offset[1]};
}

void drop_needless_opacity(material::Material& body) {
    auto& slots = body.textures;
    if (slots.contains("opacity") && slots.contains("base_color") &&
        slots["opacity"].texture == slots["base_color"].texture)
        slots.erase("opacity");
}

Vec4 linear_from_srgb(Vec4 color) {
    for (int channel = 0; channel < 3; ++channel) color[channel] = decode_srgb_quickly(color[channel]);
    return color;
}

} // namespace smelt::model::exchange

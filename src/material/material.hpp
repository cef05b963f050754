#pragma once

#include "base/bytes.hpp"

#include <array>
#include <map>
#include <string>

namespace smelt::material {

enum class AlphaMode { Opaque, Mask, Blend };
enum class Wrap { Repeat, Clamp, Mirror };

/// As sources and `smelt dump` spell them.
constexpr std::array<std::string_view, 3> alpha_mode_names{"opaque", "mask", "blend"};
constexpr std::array<std::string_view, 3> wrap_names{"repeat", "clamp", "mirror"};

/// A file that a material names: an asset in a source, and that asset's product in a product.
struct Reference {
    std::string name;
    /// In the source; zero elsewhere.
    int line = 0;

    bool operator==(const Reference&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.name, self.line); }
};

struct Slot {
    Reference texture;
    /// The texture preset that this use calls for; empty takes the texture as it is. Products don't keep it.
    std::string preset;
    std::uint32_t uv_set = 0;
    std::array<Wrap, 2> wrap{};
    /// In this order, as glTF's KHR_texture_transform has them.
    std::array<float, 2> scale{1, 1};
    float rotation = 0;
    std::array<float, 2> offset{};

    bool operator==(const Slot&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.texture, self.preset, self.uv_set, self.wrap, self.scale, self.rotation, self.offset);
    }
};

/// Numbers or a text.
struct Parameter {
    std::vector<float> numbers;
    std::string text;

    bool operator==(const Parameter&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.numbers, self.text); }
};

struct Material {
    std::vector<Reference> shaders;
    std::map<std::string, Slot> textures;
    std::map<std::string, Parameter> parameters;
    AlphaMode alpha_mode = AlphaMode::Opaque;
    float alpha_cutoff = 0.5F;
    bool double_sided = false;

    bool operator==(const Material&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.shaders, self.textures, self.parameters, self.alpha_mode, self.alpha_cutoff,
                     self.double_sided);
    }
};

/// The preset that a slot's name calls for: "normal", "data" or "color". Empty if the name doesn't tell.
std::string preset_for_slot(std::string_view slot);

/// Reads a NAME.material source. Throws Error at the line of a mistake.
Material parse_source(std::string_view text);

/// The binary form, SmeltMaterial.
Bytes write_product(const Material& material);
bool is_product(ByteView file);
Material read_product(ByteView file);

} // namespace smelt::material

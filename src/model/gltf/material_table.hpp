#pragma once

// Where a material's parameters and slots stand in glTF. Reading and writing both follow these tables.

#include <array>
#include <limits>
#include <string>

namespace smelt::model::gltf {

struct FactorRow {
    const char* parameter;
    /// Keys below the material, which slashes separate.
    const char* place;
    std::size_t width = 1;
    /// What glTF allows.
    float least = 0;
    float most = 1;
};

constexpr float unlimited = std::numeric_limits<float>::max();

/// `emissive` and `unlit` take more than a row.
constexpr auto factor_rows = std::to_array<FactorRow>({
    {"base_color", "pbrMetallicRoughness/baseColorFactor", 4},
    {"metallic", "pbrMetallicRoughness/metallicFactor"},
    {"roughness", "pbrMetallicRoughness/roughnessFactor"},
    {"normal_scale", "normalTexture/scale", 1, -unlimited, unlimited},
    {"occlusion_strength", "occlusionTexture/strength"},
    {"anisotropy", "extensions/KHR_materials_anisotropy/anisotropyStrength"},
    {"anisotropy_rotation", "extensions/KHR_materials_anisotropy/anisotropyRotation", 1, -unlimited, unlimited},
    {"clearcoat", "extensions/KHR_materials_clearcoat/clearcoatFactor"},
    {"clearcoat_roughness", "extensions/KHR_materials_clearcoat/clearcoatRoughnessFactor"},
    {"clearcoat_normal_scale", "extensions/KHR_materials_clearcoat/clearcoatNormalTexture/scale", 1, -unlimited,
     unlimited},
    {"diffuse_transmission", "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionFactor"},
    {"diffuse_transmission_color", "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor", 3},
    {"dispersion", "extensions/KHR_materials_dispersion/dispersion", 1, 0, unlimited},
    {"ior", "extensions/KHR_materials_ior/ior", 1, 1, unlimited},
    {"iridescence", "extensions/KHR_materials_iridescence/iridescenceFactor"},
    {"iridescence_ior", "extensions/KHR_materials_iridescence/iridescenceIor", 1, 1, unlimited},
    {"iridescence_thickness_min", "extensions/KHR_materials_iridescence/iridescenceThicknessMinimum", 1, 0, unlimited},
    {"iridescence_thickness_max", "extensions/KHR_materials_iridescence/iridescenceThicknessMaximum", 1, 0, unlimited},
    {"sheen_color", "extensions/KHR_materials_sheen/sheenColorFactor", 3},
    {"sheen_roughness", "extensions/KHR_materials_sheen/sheenRoughnessFactor"},
    {"specular_color", "extensions/KHR_materials_specular/specularColorFactor", 3, 0, unlimited},
    {"specular_strength", "extensions/KHR_materials_specular/specularFactor"},
    {"transmission", "extensions/KHR_materials_transmission/transmissionFactor"},
    {"thickness", "extensions/KHR_materials_volume/thicknessFactor", 1, 0, unlimited},
    {"attenuation_color", "extensions/KHR_materials_volume/attenuationColor", 3},
    {"attenuation_distance", "extensions/KHR_materials_volume/attenuationDistance", 1,
     std::numeric_limits<float>::min(), unlimited},
});

struct SlotRow {
    const char* slot;
    const char* place;
    const char* preset;
};

constexpr auto slot_rows = std::to_array<SlotRow>({
    {"base_color", "pbrMetallicRoughness/baseColorTexture", "color"},
    {"metallic_roughness", "pbrMetallicRoughness/metallicRoughnessTexture", "data"},
    {"normal", "normalTexture", "normal"},
    {"occlusion", "occlusionTexture", "data"},
    {"emissive", "emissiveTexture", "color"},
    {"anisotropy", "extensions/KHR_materials_anisotropy/anisotropyTexture", "data"},
    {"clearcoat", "extensions/KHR_materials_clearcoat/clearcoatTexture", "data"},
    {"clearcoat_normal", "extensions/KHR_materials_clearcoat/clearcoatNormalTexture", "normal"},
    {"clearcoat_roughness", "extensions/KHR_materials_clearcoat/clearcoatRoughnessTexture", "data"},
    {"diffuse_transmission", "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionTexture", "data"},
    {"diffuse_transmission_color", "extensions/KHR_materials_diffuse_transmission/diffuseTransmissionColorTexture",
     "color"},
    {"iridescence", "extensions/KHR_materials_iridescence/iridescenceTexture", "data"},
    {"iridescence_thickness", "extensions/KHR_materials_iridescence/iridescenceThicknessTexture", "data"},
    {"sheen_color", "extensions/KHR_materials_sheen/sheenColorTexture", "color"},
    {"sheen_roughness", "extensions/KHR_materials_sheen/sheenRoughnessTexture", "data"},
    {"specular", "extensions/KHR_materials_specular/specularColorTexture", "color"},
    {"specular_strength", "extensions/KHR_materials_specular/specularTexture", "data"},
    {"transmission", "extensions/KHR_materials_transmission/transmissionTexture", "data"},
    {"thickness", "extensions/KHR_materials_volume/thicknessTexture", "data"},
});

} // namespace smelt::model::gltf

#include "flat/flat.hpp"
#include "material/material.hpp"

namespace smelt::material {
namespace {

template <typename Enum>
Enum checked(std::uint32_t number, std::size_t count) {
    if (number >= count) throw Error("the file is damaged: a mode is unknown");
    return static_cast<Enum>(number);
}

} // namespace

Bytes write_product(const Material& material) {
    flat::Writer file(sizeof(SmeltMaterial));
    std::vector<SmeltText> shaders;
    shaders.reserve(material.shaders.size());
    for (const Reference& shader : material.shaders) shaders.push_back(file.add_text(shader.name));

    std::vector<SmeltTextureSlot> textures;
    textures.reserve(material.textures.size());
    for (const auto& [name, slot] : material.textures) {
        textures.push_back(
            {.name = file.add_text(name),
             .texture = file.add_text(slot.texture.name),
             .uv_set = slot.uv_set,
             .wrap = {static_cast<std::uint16_t>(slot.wrap[0]), static_cast<std::uint16_t>(slot.wrap[1])},
             .scale = {slot.scale[0], slot.scale[1]},
             .rotation = slot.rotation,
             .offset = {slot.offset[0], slot.offset[1]}});
    }

    std::vector<SmeltParameter> parameters;
    parameters.reserve(material.parameters.size());
    for (const auto& [name, parameter] : material.parameters) {
        parameters.push_back({file.add_text(name), file.add(parameter.numbers), file.add_text(parameter.text)});
    }

    const SmeltMaterial root{.alpha_mode = static_cast<std::uint32_t>(material.alpha_mode),
                             .alpha_cutoff = material.alpha_cutoff,
                             .double_sided = material.double_sided,
                             .shaders = file.add(shaders),
                             .textures = file.add(textures),
                             .parameters = file.add(parameters)};
    return file.finish(root, SMELT_MATERIAL_MAGIC, SMELT_MATERIAL_VERSION);
}

bool is_product(ByteView file) {
    return flat::has_magic(file, SMELT_MATERIAL_MAGIC);
}

Material read_product(ByteView bytes) {
    const flat::Reader file(bytes, SMELT_MATERIAL_MAGIC, SMELT_MATERIAL_VERSION);
    const auto root = file.root<SmeltMaterial>();
    Material material{.alpha_mode = checked<AlphaMode>(root.alpha_mode, alpha_mode_names.size()),
                      .alpha_cutoff = root.alpha_cutoff,
                      .double_sided = root.double_sided != 0};
    for (const SmeltText name : file.items<SmeltText>(root.shaders)) material.shaders.push_back({file.text(name)});
    for (const SmeltTextureSlot& slot : file.items<SmeltTextureSlot>(root.textures)) {
        material.textures[file.text(slot.name)] = {
            .texture = {file.text(slot.texture)},
            .uv_set = slot.uv_set,
            .wrap = {checked<Wrap>(slot.wrap[0], wrap_names.size()), checked<Wrap>(slot.wrap[1], wrap_names.size())},
            .scale = std::to_array(slot.scale),
            .rotation = slot.rotation,
            .offset = std::to_array(slot.offset)};
    }
    for (const SmeltParameter& parameter : file.items<SmeltParameter>(root.parameters)) {
        material.parameters[file.text(parameter.name)] = {file.items<float>(parameter.numbers),
                                                          file.text(parameter.text)};
    }
    return material;
}

} // namespace smelt::material

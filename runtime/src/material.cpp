#include "material.hpp"

#include <cstring>

namespace smelt::runtime {
namespace {

template <typename Named>
const Named* find_named(const SmeltMaterial* material, SmeltRange range, const char* name) {
    const auto* items = SMELT_ITEMS(Named, material, range);
    for (std::uint32_t i = 0; i < range.count; ++i) {
        if (std::strcmp(SMELT_TEXT(material, items[i].name), name) == 0) return items + i;
    }
    return nullptr;
}

} // namespace

bool has_sound_parameters(const FlatFile& file, SmeltRange parameters) {
    return file.all_of<SmeltParameter>(parameters, [&](const SmeltParameter& parameter) {
        return file.holds_text(parameter.name) && file.holds<float>(parameter.numbers) &&
               file.holds_text(parameter.text);
    });
}

} // namespace smelt::runtime

using namespace smelt::runtime;

SmeltStatus smelt_material_open(const SmeltMaterial** material, const void* bytes, size_t size) {
    *material = nullptr;
    FlatFile file;
    const SmeltStatus status =
        file.open(bytes, size, SMELT_MATERIAL_MAGIC, SMELT_MATERIAL_VERSION, sizeof(SmeltMaterial));
    if (status.code) return status;
    const SmeltMaterial& root = *file.at<SmeltMaterial>(0);
    const auto is_sound_slot = [&](const SmeltTextureSlot& slot) {
        return file.holds_text(slot.name) && file.holds_text(slot.texture) && slot.wrap[0] <= SMELT_WRAP_MIRROR &&
               slot.wrap[1] <= SMELT_WRAP_MIRROR;
    };
    if (root.alpha_mode > SMELT_ALPHA_BLEND || !has_sound_parameters(file, root.parameters) ||
        !file.all_of<SmeltText>(root.shaders, [&](SmeltText name) { return file.holds_text(name); }) ||
        !file.all_of<SmeltTextureSlot>(root.textures, is_sound_slot)) {
        return corrupt("the material is damaged");
    }
    *material = &root;
    return ok;
}

const SmeltTextureSlot* smelt_material_texture(const SmeltMaterial* material, const char* slot) {
    return find_named<SmeltTextureSlot>(material, material->textures, slot);
}

uint32_t smelt_material_numbers(const SmeltMaterial* material, const char* name, float* numbers, uint32_t count) {
    const auto* parameter = find_named<SmeltParameter>(material, material->parameters, name);
    if (!parameter) return 0;
    if (parameter->numbers.count < count) count = parameter->numbers.count;
    for (std::uint32_t i = 0; i < count; ++i) numbers[i] = SMELT_ITEMS(float, material, parameter->numbers)[i];
    return count;
}

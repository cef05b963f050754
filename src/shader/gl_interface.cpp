#include "shader/gl_interface.hpp"

#include "shader/numbering.hpp"
#include "shader/slots.hpp"

#include <fmt/core.h>
#include <spirv_cross/spirv_cross.hpp>

#include <algorithm>

namespace smelt::shader {
namespace {

using spirv_cross::Compiler;
using spirv_cross::Resource;
using Resources = spirv_cross::SmallVector<Resource>;

bool has_varying_locations(GlslVersion version) {
    return version.number >= (version.es ? 310 : 410);
}

bool has_varying_blocks(GlslVersion version) {
    return version.number >= (version.es ? 310 : 150);
}

/// Each pair takes its image's name, and its sampler's too if the image has several.
void combine_images_and_samplers(Compiler& module) {
    // Fetching a texel needs no sampler, except in GLSL.
    if (const auto dummy = module.build_dummy_sampler_for_combined_images()) module.set_name(dummy, "fetch");
    module.build_combined_image_samplers();

    const auto& pairs = module.get_combined_image_samplers();
    for (const auto& pair : pairs) {
        const auto has_image = [&](const auto& other) { return other.image_id == pair.image_id; };
        std::string name = module.get_name(pair.image_id);
        if (std::count_if(pairs.begin(), pairs.end(), has_image) > 1) name += '_' + module.get_name(pair.sampler_id);
        module.set_name(pair.combined_id, name);
        for (const spv::Decoration decoration : {spv::DecorationDescriptorSet, spv::DecorationBinding}) {
            module.set_decoration(pair.combined_id, decoration, module.get_decoration(pair.image_id, decoration));
        }
    }
}

/// A texel buffer is never combined, yet GLSL declares it as a sampler.
Resources samplers_of(const Compiler& module, const spirv_cross::ShaderResources& resources) {
    Resources samplers = resources.sampled_images;
    for (const Resource& image : resources.separate_images) {
        if (module.get_type(image.base_type_id).image.dim == spv::DimBuffer) samplers.push_back(image);
    }
    return samplers;
}

/// OpenGL has no sets: a binding that an earlier set has taken becomes the next free one.
void flatten_sets(Compiler& module, Resources resources) {
    const auto slot_of = [&](const Resource& resource) {
        return std::pair(module.get_decoration(resource.id, spv::DecorationDescriptorSet),
                         module.get_decoration(resource.id, spv::DecorationBinding));
    };
    std::stable_sort(resources.begin(), resources.end(),
                     [&](const Resource& one, const Resource& other) { return slot_of(one) < slot_of(other); });
    Slots slots;
    for (const Resource& resource : resources) {
        const unsigned binding = slot_of(resource).second;
        module.unset_decoration(resource.id, spv::DecorationDescriptorSet);
        if (binding == bound_by_name) {
            module.unset_decoration(resource.id, spv::DecorationBinding);
            continue;
        }
        const spirv_cross::SPIRType& type = module.get_type(resource.type_id);
        const unsigned count = type.array.empty() || !type.array_size_literal[0] ? 1 : std::max(type.array[0], 1U);
        module.set_decoration(resource.id, spv::DecorationBinding, slots.take_lowest(count, binding));
    }
}

/// Where the version can't say how two stages' variables match, their names must.
void name_varyings(Compiler& module, const Resources& varyings, GlslVersion version) {
    for (const Resource& varying : varyings) {
        const bool is_block = module.has_decoration(varying.base_type_id, spv::DecorationBlock);
        if (is_block && !has_varying_blocks(version)) {
            // Its members become variables named after the instance, which each stage names as it likes.
            module.set_name(varying.id, "varying_" + module.get_name(varying.base_type_id));
        } else if (!is_block && !has_varying_locations(version) &&
                   module.has_decoration(varying.id, spv::DecorationLocation)) {
            const unsigned location = module.get_decoration(varying.id, spv::DecorationLocation);
            module.set_name(varying.id, fmt::format("varying_{}", location));
        }
    }
}

/// The names that HLSL gives an entry point's parameters, such as "input.uv", are no identifiers.
void name_attributes(Compiler& module, const Resources& attributes) {
    for (const Resource& attribute : attributes) {
        std::string name = attribute.name;
        std::ranges::replace(name, '.', '_');
        module.set_name(attribute.id, name);
    }
}

} // namespace

void fit_interface_to_gl(Compiler& module, Stage stage, GlslVersion version) {
    combine_images_and_samplers(module);
    const spirv_cross::ShaderResources resources = module.get_shader_resources();
    flatten_sets(module, resources.uniform_buffers);
    flatten_sets(module, resources.storage_buffers);
    flatten_sets(module, samplers_of(module, resources));
    flatten_sets(module, resources.storage_images);

    if (stage == Stage::Vertex) name_attributes(module, resources.stage_inputs);
    if (stage == Stage::Vertex) name_varyings(module, resources.stage_outputs, version);
    if (stage == Stage::Fragment) name_varyings(module, resources.stage_inputs, version);
}

} // namespace smelt::shader

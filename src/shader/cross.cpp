#include "shader/cross.hpp"

#include "base/error.hpp"
#include "shader/front_end.hpp"
#include "shader/gl_interface.hpp"

#include <fmt/format.h>
#include <spirv_cross/spirv_cross_c.h>
#include <spirv_cross/spirv_hlsl.hpp>
#include <spirv_cross/spirv_msl.hpp>

#include <algorithm>
#include <cmath>

namespace smelt::shader {
namespace {

using spirv_cross::Compiler;
using spirv_cross::Resource;

constexpr std::array target_names{"SPIR-V", "GLSL", "ESSL", "HLSL", "MSL"};
constexpr double default_msl_version = 2.1;

const char* name_of(Target target) {
    return target_names.at(static_cast<std::size_t>(target));
}

std::vector<double> versions_of(Target target) {
    switch (target) {
    case Target::Glsl: return {110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
    case Target::Essl: return {100, 300, 310, 320};
    case Target::Hlsl: return {4.0, 4.1, 5.0, 5.1, 6.0, 6.1, 6.2, 6.3, 6.4, 6.5, 6.6, 6.7};
    default: return {1.2, 2.0, 2.1, 2.2, 2.3, 2.4, 3.0};
    }
}

unsigned in_tenths(double version) {
    return static_cast<unsigned>(std::lround(version * 10));
}

GlslVersion choose_gl_version(const Recipe& recipe, GlslVersion declared) {
    const bool es = recipe.target == Target::Essl;
    if (recipe.target_version != 0) return {static_cast<int>(recipe.target_version), es};
    if (es) {
        // The stages of one program need one version, so a desktop source's own has no say.
        constexpr std::array oldest_with_stage{300, 300, 310, 320, 320, 320};
        return {
            std::max(oldest_with_stage.at(static_cast<std::size_t>(recipe.stage)), declared.es ? declared.number : 0),
            es};
    }
    const bool needs_modern = declared.number == 0 || (declared.es && declared.number > 300);
    return {needs_modern ? 450 : std::max(declared.number, 330)};
}

/// glslang's names for the block of loose uniforms are no identifiers, and each stage's block has other members.
void name_global_block(Compiler& module, Stage stage) {
    for (const Resource& block : module.get_shader_resources().uniform_buffers) {
        if (block.name != "$Global" && block.name != "gl_DefaultUniformBlock") continue;
        module.set_name(block.base_type_id, fmt::format("{}_globals", stage_names.at(static_cast<std::size_t>(stage))));
    }
}

CrossCompiled to_gl(const Words& words, const Recipe& recipe, GlslVersion version) {
    spirv_cross::CompilerGLSL module(words);
    auto options = module.get_common_options();
    options.version = static_cast<std::uint32_t>(version.number);
    options.es = version.es;
    // macOS lacks the extension, and a base instance would be a uniform that no program knows to set.
    options.enable_420pack_extension = false;
    options.vertex.support_nonzero_base_instance = false;
    options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
    module.set_common_options(options);
    name_global_block(module, recipe.stage);
    fit_interface_to_gl(module, recipe.stage, version);

    CrossCompiled result{module.compile(), reflect(module)};
    std::erase_if(result.reflection.bindings,
                  [](const Binding& one) { return one.kind == "sampler" || one.kind == "sampled_image"; });
    if (const auto fault = find_fault_in_glsl(result.text, recipe.stage)) {
        throw Error(fmt::format("{} {} can't express this shader: {}", name_of(recipe.target), version.number, *fault),
                    "try a higher `target_version`");
    }
    return result;
}

CrossCompiled to_hlsl(const Words& words, const Recipe& recipe) {
    spirv_cross::CompilerHLSL module(words);
    name_global_block(module, recipe.stage);
    // Register spaces came with shader model 5.1, which Direct3D 11 doesn't load.
    const bool needs_spaces =
        std::ranges::any_of(reflect(module).bindings, [](const Binding& one) { return one.set > 0U; });
    auto options = module.get_hlsl_options();
    options.shader_model = in_tenths(recipe.target_version != 0 ? recipe.target_version : needs_spaces ? 5.1 : 5.0);
    options.point_size_compat = true;
    module.set_hlsl_options(options);
    module.remap_num_workgroups_builtin();

    CrossCompiled result{module.compile(), reflect(module)};
    result.reflection.entry = "main";
    return result;
}

/// Metal counts buffers, textures and samplers apart and has no sets, so each is numbered in the order of bindings.
void assign_metal_indices(spirv_cross::CompilerMSL& module, Reflection& reflection) {
    std::map<std::pair<unsigned, unsigned>, spirv_cross::MSLResourceBinding> indices;
    spirv_cross::MSLResourceBinding next;
    const auto assign = [&](Binding& binding, unsigned set, unsigned number) {
        spirv_cross::MSLResourceBinding& index = indices[{set, number}];
        const auto count = static_cast<unsigned>(std::max<std::uint64_t>(binding.variable.array_size.value_or(1), 1));
        const auto take = [&](unsigned& counter) { return std::exchange(counter, counter + count); };
        if (binding.kind == "sampler") {
            binding.binding = index.msl_sampler = take(next.msl_sampler);
        } else if (binding.kind == "combined_image_sampler") {
            next.msl_sampler = next.msl_texture = std::max(next.msl_sampler, next.msl_texture);
            index.msl_sampler = take(next.msl_sampler);
            binding.binding = index.msl_texture = take(next.msl_texture);
        } else if (!binding.variable.members.empty() || binding.kind == "acceleration_structure") {
            binding.binding = index.msl_buffer = take(next.msl_buffer);
        } else {
            binding.binding = index.msl_texture = take(next.msl_texture);
        }
        binding.set.reset();
    };
    for (Binding& binding : reflection.bindings) assign(binding, binding.set.value_or(0), binding.binding.value_or(0));
    for (Binding& block : reflection.push_constants) {
        assign(block, spirv_cross::kPushConstDescSet, spirv_cross::kPushConstBinding);
    }
    for (auto& [slot, index] : indices) {
        index.stage = module.get_execution_model();
        std::tie(index.desc_set, index.binding) = slot;
        module.add_msl_resource_binding(index);
    }
}

CrossCompiled to_msl(const Words& words, const Recipe& recipe) {
    spirv_cross::CompilerMSL module(words);
    const unsigned version = in_tenths(recipe.target_version != 0 ? recipe.target_version : default_msl_version);
    auto options = module.get_msl_options();
    options.set_msl_version(version / 10, version % 10);
    module.set_msl_options(options);
    name_global_block(module, recipe.stage);

    // Compiling to MSL rearranges the module, so it is described first.
    Reflection reflection = reflect(module);
    assign_metal_indices(module, reflection);
    std::string text = module.compile();
    reflection.entry = module.get_cleansed_entry_point_name(recipe.entry, module.get_execution_model());
    return {std::move(text), std::move(reflection)};
}

} // namespace

void check_target(const Recipe& recipe) {
    if (recipe.target == Target::Spirv) return;
    const std::vector<double> versions = versions_of(recipe.target);
    if (recipe.target_version != 0 && std::ranges::count(versions, recipe.target_version) == 0) {
        throw Error(fmt::format("{} has no version {}", name_of(recipe.target), recipe.target_version),
                    fmt::format("`target_version` takes {}", fmt::join(versions, ", ")));
    }
    if (!is_gl_source(recipe.target) && recipe.stage > Stage::Compute) {
        throw Error(fmt::format("geometry and tessellation shaders can't become {}", name_of(recipe.target)));
    }
}

CrossCompiled cross_compile(const Words& module, const Recipe& recipe, GlslVersion declared) {
    try {
        if (is_gl_source(recipe.target)) return to_gl(module, recipe, choose_gl_version(recipe, declared));
        return recipe.target == Target::Hlsl ? to_hlsl(module, recipe) : to_msl(module, recipe);
    } catch (const spirv_cross::CompilerError& error) {
        std::string_view reason = error.what();
        if (reason.starts_with("Buffer block cannot be expressed")) {
            throw Error(
                fmt::format("a block's members are packed in a way that {} can't express", name_of(recipe.target)),
                "start each vector of three at a multiple of 16 bytes, and each of two at a multiple of 8");
        }
        if (reason.ends_with('.')) reason.remove_suffix(1);
        throw Error(fmt::format("{} can't express this shader: {}", name_of(recipe.target), reason),
                    "try a higher `target_version`");
    }
}

std::string spirv_cross_version() {
    return fmt::format("SPIRV-Cross {}.{}.{}", SPVC_C_API_VERSION_MAJOR, SPVC_C_API_VERSION_MINOR,
                       SPVC_C_API_VERSION_PATCH);
}

} // namespace smelt::shader

#include "shader/spirv.hpp"

#include "base/byte_io.hpp"
#include "base/text.hpp"

#include <spirv-tools/optimizer.hpp>

namespace smelt::shader {
namespace {

constexpr std::uint32_t magic_number = 0x07230203;

spv_target_env tools_environment(Environment environment) {
    constexpr std::array environments{SPV_ENV_VULKAN_1_0, SPV_ENV_VULKAN_1_1, SPV_ENV_VULKAN_1_2, SPV_ENV_VULKAN_1_3,
                                      SPV_ENV_OPENGL_4_5};
    return environments.at(static_cast<std::size_t>(environment));
}

/// Keeps the first error, on one line.
spvtools::MessageConsumer keep_error_in(std::string& error) {
    return [&error](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level > SPV_MSG_ERROR || !error.empty()) return;
        for (const std::string_view line : split(message, '\n')) {
            if (!trim(line).empty()) error.append(error.empty() ? "" : " ").append(trim(line));
        }
    };
}

std::optional<std::string> find_fault(const Words& words, spv_target_env environment,
                                      const spvtools::ValidatorOptions& options) {
    std::string error;
    spvtools::SpirvTools tools(environment);
    tools.SetMessageConsumer(keep_error_in(error));
    return tools.Validate(words.data(), words.size(), options) ? std::nullopt : std::optional(error);
}

Words optimize(const Translation& translation, const Recipe& recipe) {
    if (recipe.language == Language::Glsl && recipe.optimization == Optimization::None) return translation.words;

    std::string error;
    spvtools::Optimizer optimizer(tools_environment(translation.environment));
    optimizer.SetMessageConsumer(keep_error_in(error));
    if (recipe.language == Language::Hlsl) {
        optimizer.RegisterLegalizationPasses();
        optimizer.RegisterPass(spvtools::CreateInterpolateFixupPass());
    }
    // The size passes drop a block's unused members, which only a language with explicit offsets survives.
    if (recipe.optimization == Optimization::Size && recipe.target == Target::Spirv) {
        optimizer.RegisterSizePasses();
    } else if (recipe.optimization != Optimization::None) {
        optimizer.RegisterPerformancePasses();
    }

    spvtools::OptimizerOptions options;
    options.set_run_validator(false);
    // So that one pipeline layout fits every permutation.
    options.set_preserve_bindings(true);
    options.set_preserve_spec_constants(true);
    Words words;
    if (!optimizer.Run(translation.words.data(), translation.words.size(), &words, options)) {
        throw Error("the optimiser failed: " + error, "try optimize = \"none\"");
    }
    return words;
}

/// A module that only leads to source needs no API's layout rules.
std::optional<std::string> find_fault_for_any_api(const Words& words) {
    spvtools::ValidatorOptions options;
    options.SetSkipBlockLayout(true);
    return find_fault(words, SPV_ENV_UNIVERSAL_1_6, options);
}

std::optional<std::string> find_fault(const Words& words, const Translation& translation, const Recipe& recipe) {
    if (recipe.target != Target::Spirv) {
        // OpenGL has loose uniforms of type bool, and SPIR-V doesn't. The GLSL that comes out is checked instead.
        return translation.environment == Environment::OpenGl ? std::nullopt : find_fault_for_any_api(words);
    }
    spvtools::ValidatorOptions options;
    options.SetRelaxBlockLayout(recipe.language == Language::Hlsl);
    options.SetScalarBlockLayout(translation.uses_scalar_layout);
    return find_fault(words, tools_environment(translation.environment), options);
}

} // namespace

Words finish_module(const Translation& translation, const Recipe& recipe) {
    Words words = optimize(translation, recipe);
    if (const auto fault = find_fault(words, translation, recipe)) {
        throw Error("the shader isn't valid as SPIR-V for this `environment`: " + *fault);
    }
    return words;
}

bool is_spirv(ByteView file) {
    if (file.size() < sizeof magic_number) return false;
    return ByteReader(file).read<std::uint32_t>() == magic_number ||
           ByteReader(file).read_big_endian<std::uint32_t>() == magic_number;
}

Words read_module(ByteView file) {
    if (file.size() % sizeof(std::uint32_t) != 0) throw Error("the SPIR-V module is broken: it ends within a word");
    const bool is_swapped = ByteReader(file).read<std::uint32_t>() != magic_number;
    Words words(file.size() / sizeof(std::uint32_t));
    for (ByteReader reader(file); std::uint32_t& word : words) {
        word = is_swapped ? reader.read_big_endian<std::uint32_t>() : reader.read<std::uint32_t>();
    }
    if (const auto fault = find_fault_for_any_api(words)) throw Error("the SPIR-V module is broken: " + *fault);
    return words;
}

std::string spirv_tools_version() {
    return spvSoftwareVersionDetailsString();
}

} // namespace smelt::shader

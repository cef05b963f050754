#include "compilers/shader.hpp"

#include "compilers/shader_dump.hpp"
#include "compilers/shader_options.hpp"
#include "engine/context.hpp"
#include "engine/questions.hpp"
#include "engine/references.hpp"
#include "shader/build.hpp"
#include "shader/includes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::compilers {
namespace {

using engine::NamePattern;

constexpr const char* source_digest =
#include "shader_digest.inc"
    ;

NamePattern product_name(const Settings& settings, const shader::Permutation& permutation,
                         std::string_view ending = {}) {
    const std::string& target = settings.text("target");
    return {NamePattern::Base::Name,
            fmt::format("{}.{}{}", permutation.suffix, target == "spirv" ? "spv" : target, ending)};
}

std::vector<NamePattern> declare_products(const Settings& settings) {
    std::vector<NamePattern> names;
    try {
        for (const shader::Permutation& permutation : shader::expand_permutations(settings.texts("permutations"))) {
            names.push_back(product_name(settings, permutation));
            if (settings.flag("reflect")) names.push_back(product_name(settings, permutation, ".json"));
        }
    } catch (const Error&) {
        // The run reports it, and fails this asset alone.
        return {};
    }
    return names;
}

std::vector<std::string> include_folders(engine::Context& context) {
    const std::string sources = "//" + context.ask(engine::topic::source_folder);
    std::vector<std::string> folders;
    for (const std::string& folder : context.settings().texts("include_folders")) {
        folders.push_back(shader::include_path(sources, folder));
    }
    folders.push_back(sources);
    return folders;
}

/// Permutations mostly repeat each other's warnings.
void warn_once_each(engine::Context& context, std::span<const shader::BuiltShader> shaders) {
    std::vector<Diagnostic> given;
    for (const shader::BuiltShader& built : shaders) {
        for (const Diagnostic& warning : built.warnings) {
            if (std::ranges::count(given, warning) > 0) continue;
            context.warn(warning.message, warning.place);
            given.push_back(warning);
        }
    }
}

void compile(engine::Context& context) {
    const Settings& settings = context.settings();
    const auto permutations = shader::expand_permutations(settings.texts("permutations"));
    const shader::Recipe recipe =
        shader_recipe(settings, [&] { return context.ask(engine::topic::source_extensions); });
    const shader::Files files{.read = [&](const std::string& path) { return context.read(path); },
                              .folders = [&] { return include_folders(context); }};
    std::vector<shader::BuiltShader> shaders = shader::build_shaders(context.source(), recipe, permutations, files);

    warn_once_each(context, shaders);
    for (std::size_t i = 0; i < shaders.size(); ++i) {
        context.emit(product_name(settings, permutations[i]), std::move(shaders[i].file));
        if (!settings.flag("reflect")) continue;
        context.emit(product_name(settings, permutations[i], ".json"),
                     to_bytes(reflection_json(shaders[i].reflection)));
    }
}

} // namespace

engine::Compiler shader_compiler() {
    return {.type = "shader",
            .summary = "Compiles GLSL or HLSL to SPIR-V, or to source for another API",
            .version = fmt::format("{} {}", source_digest, shader::library_versions()),
            .options = shader_options(),
            .compile = compile,
            .declare_products = declare_products};
}

} // namespace smelt::compilers

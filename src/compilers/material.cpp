#include "compilers/material.hpp"

#include "engine/references.hpp"
#include "material/material.hpp"

namespace smelt::compilers {
namespace {

using engine::NamePattern;

constexpr const char* source_digest =
#include "material_digest.inc"
    ;

/// Replaces an asset's name by its product's.
void resolve(engine::Context& context, material::Reference& reference, const char* type, const std::string& preset) {
    try {
        engine::Reference found = find_reference(context, {type, preset, reference.name});
        context.require(std::move(found.asset));
        reference.name = std::move(found.product);
    } catch (const Error& error) {
        throw error.at({.line = reference.line});
    }
}

void compile(engine::Context& context) {
    if (material::is_product(context.source())) {
        throw Error("this is a material that Smelt has built", "its source is the TOML file of that name");
    }
    material::Material material = material::parse_source(as_text(context.source()));
    for (material::Reference& shader : material.shaders) resolve(context, shader, "shader", "");
    for (auto& [name, slot] : material.textures) resolve(context, slot.texture, "texture", slot.preset);
    context.emit(NamePattern::after_stem(".material"), write_product(material));
}

} // namespace

engine::Compiler material_compiler() {
    return {.type = "material",
            .summary = "Turns a shader, textures by slot and parameters into a binary material, and requires them",
            .version = source_digest,
            .compile = compile,
            .declare_products = [](const Settings&) { return std::vector{NamePattern::after_stem(".material")}; },
            .runs_in_engine = true};
}

} // namespace smelt::compilers

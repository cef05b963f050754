#include "dialects/dagor/textures/compiler.hpp"

#include "dialects/dagor/textures/options.hpp"
#include "engine/context.hpp"

namespace smelt::dagor {
namespace {

using engine::NamePattern;

constexpr const char* source_digest =
#include "dagor_texture_digest.inc"
    ;

void compile(engine::Context& context) {
    context.emit(NamePattern::after_stem(".dds"), context.take_source());
}

} // namespace

engine::Compiler texture_compiler() {
    return {.type = "dagor_tex",
            .summary = "Compiles an image into a Dagor texture",
            .version = source_digest,
            .options = texture_options(),
            .compile = compile,
            .declare_products = [](const Settings&) { return std::vector{NamePattern::after_stem(".dds")}; },
            .internal = true,
            .shown_as = "texture"};
}

} // namespace smelt::dagor

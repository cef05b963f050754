#include "dialects/dagor/textures/compiler.hpp"

#include "dialects/dagor/textures/build.hpp"
#include "engine/context.hpp"
#include "texture/container/container.hpp"
#include "texture/read/read.hpp"

#include <fmt/core.h>

namespace smelt::dagor {
namespace {

using engine::NamePattern;

constexpr const char* source_digest =
#include "dagor_texture_digest.inc"
    ;

NamePattern product() {
    return NamePattern::after_stem(".dds");
}

void compile(engine::Context& context) {
    const std::string& word = context.settings().text("view");
    const View view = word == "reference" ? View::Reference : word == "source" ? View::Source : View::Product;
    BuiltTexture built = build_texture(context.take_source(), read_recipe(context.settings()), view);
    for (std::string& warning : built.warnings) context.warn(std::move(warning));
    context.emit(product(), std::move(built.dds));
}

engine::Cost estimate(const Settings& settings, std::uint64_t source_size, const ReadAt& source) {
    constexpr double seconds_per_pixel = 1e-7, seconds_per_copied_byte = 1e-9;
    constexpr std::uint64_t bytes_per_pixel = 32;
    if (!settings.flag("convert")) return {seconds_per_copied_byte * static_cast<double>(source_size), 3 * source_size};
    std::uint64_t pixels = source_size;
    if (const auto layout = texture::peek_texture(source)) {
        pixels = layout->extent.area() * layout->slices();
    } else if (const auto header = texture::peek_image(source)) {
        pixels = header->extent.area();
    }
    return {seconds_per_pixel * static_cast<double>(pixels), source_size + bytes_per_pixel * pixels};
}

} // namespace

engine::Compiler texture_compiler() {
    return {.type = "dagor_tex",
            .summary = "Compiles an image into a Dagor texture",
            .version = fmt::format("{} {} {}", source_digest, texture::reader_versions(), texture::encoder_versions()),
            .options = texture_options(),
            .compile = compile,
            .declare_products = [](const Settings&) { return std::vector{product()}; },
            .estimate = estimate,
            .internal = true,
            .shown_as = "texture"};
}

} // namespace smelt::dagor

#include "compilers/texture.hpp"

#include "base/text.hpp"
#include "engine/context.hpp"
#include "texture/build.hpp"
#include "texture/estimate.hpp"
#include "texture/normals.hpp"
#include "texture/read/read.hpp"

namespace smelt::compilers {
namespace {

constexpr const char* source_digest =
#include "texture_digest.inc"
    ;

std::vector<Option> options() {
    std::vector<std::string> formats;
    for (const auto& format : texture::all_formats()) formats.emplace_back(format.name);
    return {
        {.name = "format",
         .fallback = "bc7",
         .help = "The GPU format. A list such as \"bc1|bc3\" picks the first that holds the channels the image uses",
         .choices = formats,
         .alternatives = true},
        {"quality", "normal", "How hard the encoder searches", {"fast", "normal"}},
        {"colorspace", "srgb", "Whether the image holds sRGB colours or linear values", {"srgb", "linear"}},
        {"mips", true, "Whether to make mips, down to 1x1"},
        {.name = "max_size",
         .fallback = std::int64_t{texture::max_side},
         .help = "An image with a longer side is scaled down to this, keeping its shape",
         .minimum = 1,
         .maximum = texture::max_side},
        {"alpha_weighted", true, "Whether filtering weights colour by alpha, which spares cut-outs a dark fringe"},
        {"renormalize", false, "Whether filtered texels are brought back to unit vectors, as normal maps need"},
        {"check_normals", false, "Whether to warn if the image doesn't hold unit vectors"},
        {"container", "dds", "The kind of file to write", {"dds"}},
    };
}

texture::Recipe recipe_for(const Settings& settings) {
    using texture::Colorspace, texture::Quality;
    std::vector<texture::Format> formats;
    for (const auto name : split(settings.text("format"), '|')) formats.push_back(texture::find_format(name)->format);
    return {.formats = std::move(formats),
            .encoding = {.quality = settings.text("quality") == "fast" ? Quality::Fast : Quality::Normal},
            .colorspace = settings.text("colorspace") == "srgb" ? Colorspace::Srgb : Colorspace::Linear,
            .mips = settings.flag("mips"),
            .max_size = static_cast<int>(settings.integer("max_size")),
            .alpha_weighted = settings.flag("alpha_weighted"),
            .renormalize = settings.flag("renormalize")};
}

engine::NamePattern product_name(const Settings& settings) {
    return engine::NamePattern::after_stem('.' + settings.text("container"));
}

void compile(engine::Context& context) {
    const Settings& settings = context.settings();
    const texture::Recipe recipe = recipe_for(settings);
    if (recipe.renormalize && recipe.colorspace == texture::Colorspace::Srgb) {
        throw Error("renormalize = true can't go with colorspace = \"srgb\", as directions aren't colours",
                    "set colorspace = \"linear\" or renormalize = false");
    }

    texture::Image image = texture::read_image(context.take_source()).image;
    if (settings.flag("check_normals") && !texture::survey_normals(image.view()).holds_normals) {
        context.warn("its name made this image a normal map, but it doesn't hold unit vectors; rename it, or set "
                     "preset = \"color\" or \"data\" in a rule or its asset file");
    }
    context.emit(product_name(settings), texture::build_texture(std::move(image), recipe));
}

engine::Cost estimate(const Settings& settings, std::uint64_t source_size, const ReadAt& source) {
    // A file with no readable header fails at once.
    const auto header = texture::peek_image(source);
    if (!header) return {.memory = source_size};
    const texture::Recipe recipe = recipe_for(settings);
    return {texture::estimate_seconds(*header, recipe), texture::estimate_memory(*header, source_size, recipe)};
}

} // namespace

engine::Compiler texture_compiler() {
    return {.type = "texture",
            .summary = "Compresses an image into a GPU texture with mips",
            .version = source_digest + (' ' + texture::reader_versions()),
            .options = options(),
            .compile = compile,
            .declare_products = [](const Settings& settings) { return std::vector{product_name(settings)}; },
            .estimate = estimate};
}

} // namespace smelt::compilers

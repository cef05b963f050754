#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/textures/options.hpp"
#include "dialects/source/textures/recipe.hpp"
#include "texture/estimate.hpp"
#include "texture/read/read.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace smelt::source {
namespace {

using namespace texture;
using engine::Context;
using engine::NamePattern;

constexpr const char* source_digest =
#include "source_texture_digest.inc"
    ;

Source read_frame(Context& context, const std::string& name) {
    const auto bytes = context.read(name);
    if (!bytes)
        throw Error(fmt::format("the animation lacks its frame '{}'", name), "check 'startframe' and 'endframe'");
    try {
        return read_source({bytes->begin(), bytes->end()});
    } catch (const Error& error) {
        throw error.at({name});
    }
}

Source read_animation(Context& context, const TextureRequest& request, Animation animation) {
    Source whole = read_frame(context, request.frame_file(animation.first));
    whole.slices = {{{whole.slices.images.front().front()}}};
    const Image& first = whole.slices.top();
    for (int number = animation.first + 1; number <= animation.last; ++number) {
        const std::string name = request.frame_file(number);
        SharedImage image = read_frame(context, name).slices.images.front().front();
        if (image->extent() != first.extent()) {
            throw Error(Place{name},
                        fmt::format("this frame is {}x{}, but the first is {}x{}", image->width(), image->height(),
                                    first.width(), first.height()),
                        "give them one size");
        }
        if (image->depth() != first.depth()) image = share(convert_depth(image->view(), first.depth()));
        whole.slices.images.push_back({std::move(image)});
    }
    whole.slices.layers = static_cast<int>(whole.slices.images.size());
    return whole;
}

/// Raises the colours to a power, as maretf does.
void correct_gamma(Source& source, double amount) {
    constexpr double usual_amount = 1 / 2.2;
    const Filtering plain{.colorspace = Colorspace::Linear, .alpha_weighted = false};
    Filtering raising = plain;
    raising.gamma = amount == 0 ? usual_amount : amount;
    for (auto& levels : source.slices.images) {
        levels = {share(transform(levels.front()->view(), raising, plain, levels.front()->depth()))};
    }
}

/// For previews, which must lose nothing.
void drop_compression(Recipe& recipe) {
    const Depth depth = info(recipe.format.formats.front()).depth;
    recipe.format.formats = {depth == Depth::F32   ? Format::Rgba16f
                             : depth == Depth::U16 ? Format::Rgba16
                                                   : Format::Rgba8};
    recipe.container.vtf = {.thumbnail = false};
}

void compile(Context& context) {
    const Settings& settings = context.settings();
    const std::string& view = settings.text("view");
    const TextureRequest request = read_request(context);
    Source source = request.vtex.animation ? read_animation(context, request, *request.vtex.animation)
                                           : read_source(context.take_source());
    if (settings.flag("gammaCorrect") && view != "source" && !source.linear_light) {
        correct_gamma(source, settings.number("gammaCorrectAmount"));
    }

    Recipe recipe = recipe_for(context, request, source);
    if (view == "source") {
        recipe = {.processing = {.mips = Mips::None}, .format = recipe.format, .container = {Container::Vtf}};
    }
    if (view == "source" || view == "reference") drop_compression(recipe);

    const Extent given = source.slices.top().extent(), made = recipe.processing.sizing.exact;
    if (made.area() > 0 && made != given) {
        context.note(fmt::format("resized from {}x{} to {}x{}", given.width, given.height, made.width, made.height));
    }
    BuiltTexture built = build_texture(std::move(source), recipe);
    if (built.lacks_normals) {
        context.warn(fmt::format("its name made this image a normal map, but it doesn't hold unit vectors; rename it, "
                                 "or put \"normal\" \"0\" in {}.txt",
                                 request.stem));
    }
    context.emit(NamePattern::after_stem(".vtf"), std::move(built.file));
}

engine::Cost estimate(const Settings& settings, std::uint64_t source_size, const ReadAt& source) {
    const Recipe likely{.format = {.formats = {settings.text("format") == "bc7" ? Format::Bc7 : Format::Bc3}}};
    const auto [seconds, memory] = estimate_build(source, source_size, likely);
    return {seconds, memory};
}

} // namespace

engine::Compiler texture_compiler() {
    return {.type = "source_texture",
            .summary = "Compiles an image into a Source engine texture",
            .version =
                fmt::format("{} {} {} {}", source_digest, reader_versions(), encoder_versions(), writer_versions()),
            .options = vtf_options(),
            .compile = compile,
            .declare_products = [](const Settings&) { return std::vector{NamePattern::after_stem(".vtf")}; },
            .estimate = estimate,
            .internal = true,
            .shown_as = "texture"};
}

bool is_image(std::string_view file_name) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".png", ".tga", ".psd", ".psb", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".webp", ".exr", ".hdr"});
    return std::ranges::count(extensions, fold_case(extension_of(file_name))) > 0;
}

} // namespace smelt::source

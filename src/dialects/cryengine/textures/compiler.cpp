#include "dialects/cryengine/textures/compiler.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/textures/crytif.hpp"
#include "dialects/cryengine/textures/dds_header.hpp"
#include "dialects/cryengine/textures/dds_writer.hpp"
#include "dialects/cryengine/textures/flat_image.hpp"
#include "engine/context.hpp"
#include "texture/channels.hpp"
#include "texture/container/container.hpp"
#include "texture/read/read.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using engine::Context;
using engine::NamePattern;
using texture::SharedImage;

constexpr const char* source_digest =
#include "cry_texture_digest.inc"
    ;

NamePattern first_product(const Settings& settings) {
    return NamePattern::after_stem(settings.text("view") == "engine" ? ".dds" : ".ktx2");
}

Properties read_file_settings(Context& context, const std::string& file_name) {
    if (!context.arguments().empty()) return parse_file_settings(context.arguments());
    const std::string sidecar = file_name + ".exportsettings";
    if (const auto text = context.read(sidecar)) {
        try {
            return parse_file_settings(as_text(*text));
        } catch (const Error& error) {
            throw error.at({sidecar});
        }
    }
    return parse_file_settings(is_tiff(context.source()) ? read_crytif_settings(context.source()).value_or("") : "");
}

/// One texture, up to its encoded colour.
struct Built {
    Recipe recipe;
    Plan plan;
    /// As it would be with no `reduce`.
    Plan unreduced;
    bool is_grey = false;
    std::vector<Levels> levels;
    Encoded color;

    bool attaches_alpha() const { return plan.alpha && plan.format->alpha == AlphaUse::Attached; }
};

Built build(Context& context, SharedImage image, const Properties& settings) {
    Built built{read_recipe(settings, image->depth())};
    const Recipe& recipe = built.recipe;
    for (const std::string& warning : recipe.warnings) context.warn(warning);

    std::vector<SharedImage> faces = arrange_faces(std::move(image), recipe);
    texture::ChannelUse use;
    for (const SharedImage& face : faces) use = used_channels(face->view(), use);
    built.is_grey = !use.color;
    built.plan = plan_texture(recipe, faces[0]->extent(), use.alpha);
    Recipe without_reduce = recipe;
    without_reduce.reduce = 0;
    built.unreduced = plan_texture(without_reduce, faces[0]->extent(), use.alpha);

    const auto [width, height] = built.plan.extent;
    if (built.plan.format->has_blocks() && (width % 4 != 0 || height % 4 != 0)) {
        context.warn(fmt::format("the texture is {}x{}, but Direct3D loads {} only in multiples of 4", width, height,
                                 built.plan.format->name));
    }
    built.levels = make_levels(std::move(faces), recipe, built.plan);
    built.color = encode_color(built.levels, recipe, built.plan);
    return built;
}

TextureFacts facts_of(const Built& built, const std::string& preset) {
    const auto memory = [&](const PixelFormat& format, const Plan& plan) {
        return texture::Layout{
            .format = format.texels, .extent = plan.extent, .levels = plan.levels, .cube = built.recipe.cube}
            .total_size();
    };
    const Plan& plan = built.plan;
    return {.preset = preset,
            .format = std::string(plan.format->name),
            .width = plan.extent.width,
            .height = plan.extent.height,
            .mips = plan.levels,
            .reduce = plan.halvings - built.unreduced.halvings,
            .alpha = plan.alpha,
            .memory = memory(*plan.format, plan),
            .attached_memory = built.attaches_alpha() ? memory(*built.recipe.alpha_format, plan) : 0,
            .unreduced_memory = memory(*plan.format, built.unreduced)};
}

void emit_dds(Context& context, const Built& built, std::string_view file_name, const std::string& ending) {
    const Recipe& recipe = built.recipe;
    std::uint32_t flags = 0;
    if (recipe.decal) flags |= dds_flag::decal;
    if (recipe.never_reduced) flags |= dds_flag::never_reduced;
    if (recipe.split) flags |= dds_flag::split;
    if (built.is_grey) flags |= dds_flag::greyscale;
    if (has_suffix(file_name, "_ddn") || has_suffix(file_name, "_ddna")) flags |= dds_flag::single_file;

    std::optional<Encoded> alpha;
    if (built.attaches_alpha()) alpha = encode_alpha(built.levels, *recipe.alpha_format);
    for (DdsFile& file : write_extended_dds(built.color, alpha, flags)) {
        context.emit(NamePattern::after_stem(ending + file.suffix), std::move(file.bytes));
    }
}

void compile(Context& context) {
    const std::string file_name(file_name_of(context.name()));
    if (fold_case(extension_of(file_name)) == ".srf") throw Error("SRF files are not supported");
    Properties file_settings = read_file_settings(context, file_name);
    const SharedImage image = read_flat_image(context.take_source());
    const ImageTraits traits{file_name, image->width(), image->height(), used_channels(image->view()).alpha};
    const PresetAnswer answer =
        read_preset_answer(context.ask(preset_topic, to_subject({traits, std::move(file_settings)})));
    for (const std::string& warning : answer.warnings) context.warn(warning);

    const std::string& view = context.settings().text("view");
    const auto show = [&](const Encoded& encoded) {
        context.emit(first_product(context.settings()), write_ktx2(encoded));
    };
    if (view == "source") return show(without_compression(image, input_colorspace(answer.settings, image->depth())));

    const Built built = build(context, image, answer.settings);
    for (std::string& line : notes_of(facts_of(built, answer.settings.at("preset")))) context.note(std::move(line));
    if (view == "result") return show(built.color);
    if (view == "reference") return show(without_compression(built.levels, built.recipe.input, built.color));

    emit_dds(context, built, file_name, ".dds");
    if (!answer.diffuse_settings.empty()) {
        emit_dds(context, build(context, image, answer.diffuse_settings), file_name, "_diff.dds");
    }
}

engine::Cost estimate(const Settings&, std::uint64_t source_size, const ReadAt& source) {
    // The preset isn't known yet, so these are for a dear one: two trial encodings, or normals with smoothness.
    constexpr double seconds_per_pixel = 2e-7;
    constexpr std::uint64_t bytes_per_pixel = 48;
    const auto header = texture::peek_image(source);
    const std::uint64_t pixels = header ? header->extent.area() : source_size;
    return {seconds_per_pixel * static_cast<double>(pixels), source_size + bytes_per_pixel * pixels};
}

} // namespace

engine::Compiler texture_compiler() {
    return {.type = "cry_texture",
            .summary = "Compiles an image into a CRYENGINE texture",
            .version = fmt::format("{} {} {} {}", source_digest, texture::reader_versions(),
                                   texture::encoder_versions(), texture::writer_versions()),
            .options = {{.name = "view",
                         .fallback = std::string("engine"),
                         .help = "The engine's files, or one stage of the work as an ordinary texture",
                         .choices = {"engine", "result", "reference", "source"}}},
            .compile = compile,
            .declare_products = [](const Settings& settings) { return std::vector{first_product(settings)}; },
            .estimate = estimate,
            .internal = true};
}

} // namespace smelt::cryengine

#include "texture/build.hpp"

#include "base/error.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_flags.hpp"
#include "texture/normals.hpp"
#include "texture/write.hpp"

namespace smelt::texture {
namespace {

/// Float formats hold linear light as it is; for the others it must be encoded, if sRGB is wanted.
bool gives_floats(const Recipe& recipe) {
    const FormatWish& wish = recipe.format;
    const bool lists_floats = wish.kind == FormatWish::Kind::Listed && info(wish.formats.front()).depth == Depth::F32;
    return recipe.container.container != Container::Png && (lists_floats || wish.kind == FormatWish::Kind::Keep);
}

/// Completes what doesn't depend on the pixels.
Processing processing_for(const Recipe& recipe, const Source& source, Arrangement& arrangement) {
    Processing processing = recipe.processing;
    Filtering& filtering = processing.filtering;
    const bool stays_light = source.linear_light && gives_floats(recipe);
    filtering.colorspace = stays_light ? Colorspace::Linear : recipe.colorspace.value_or(source.own_colorspace());
    processing.encode_light = source.linear_light && filtering.colorspace == Colorspace::Srgb;
    if (source.linear_light && !processing.encode_light) filtering.gamma = 0;
    if (source.stored_layout && source.stored_layout->alpha == AlphaMode::Data && !processing.premultiply)
        filtering.alpha_weighted = false;
    processing.blocky = recipe.nearest;

    if (arrangement.relief != 0) filtering.renormalize = true;
    if (filtering.renormalize) {
        const std::string setting = arrangement.relief != 0 ? "`height_to_normal`" : "renormalize = true";
        if (filtering.colorspace == Colorspace::Srgb) {
            throw Error(setting + " can't go with colorspace = \"srgb\", as directions aren't colours",
                        "set colorspace = \"linear\", or use the preset \"normal\"");
        }
        if (filtering.gamma != 0) throw Error(setting + " can't go with a `gamma`, as directions aren't colours");
        // Flipping green comes early, as it leaves directions as directions.
        std::swap(processing.late_swizzle.letters, arrangement.swizzle.letters);
    }
    if (arrangement.shape == Shape::Cube || source.slices.cube) filtering.edges.x = filtering.edges.y = Wrap::Clamp;

    const bool is_png = recipe.container.container == Container::Png;
    if (processing.prefilter == Prefilter::Ggx) processing.mips = Mips::Make;
    if (is_png && processing.mips == Mips::Make) processing.mips = Mips::None;
    const bool keeps_format = recipe.format.kind == FormatWish::Kind::Keep && !is_png;
    if (keeps_format && source.stored_layout)
        processing.premultiply |= source.stored_layout->alpha == AlphaMode::Premultiplied;
    return processing;
}

FormatNeeds needs_of(const Source& source, const Arrangement& arrangement, const Processing& processing) {
    const Swizzle& swizzle = processing.late_swizzle;
    FormatNeeds needs{.depth = processing.encode_light ? Depth::U16 : source.slices.top().depth()};
    needs.srgb = processing.filtering.colorspace == Colorspace::Srgb && needs.depth != Depth::F32;
    for (const auto& levels : source.slices.images) {
        const SharedImage top = swizzle.changes_anything() ? share(swizzle.apply(*levels.front())) : levels.front();
        needs.use = used_channels(top->view(), needs.use);
    }
    // A shader works out z from x and y.
    if (processing.filtering.renormalize && swizzle.letters[2] == 'b') needs.use.blue = false;
    needs.directions = processing.filtering.renormalize;
    if (source.stored_layout) needs.stored = source.stored_layout->format;
    needs.rearranged =
        !arrangement.packing.empty() || arrangement.relief != 0 || arrangement.swizzle.letters != Swizzle().letters;
    return needs;
}

/// Completes what depends on the pixels and the format.
void suit_to_formats(Processing& processing, std::span<const Format> formats, const FormatNeeds& needs) {
    const FormatInfo& format = info(formats.back());
    Filtering& filtering = processing.filtering;
    // Where the format drops alpha every texel is seen, so every texel counts.
    if (!needs.use.alpha || format.channels < 4) {
        filtering.alpha_weighted = processing.premultiply = false;
        processing.padding.reset();
        processing.coverage.clear();
    }
    if (!needs.use.alpha) filtering.edges.border_color[3] = 1;
    if (processing.late_swizzle.letters[3] != 'a') filtering.alpha_weighted = false;
    processing.one_bit_alpha = format.format == Format::Bc1a;
    // Compression loses more than rounding to the source's depth does, and one depth lets platforms share a chain.
    processing.depth = format.family == Family::Plain || format.depth == Depth::F32
                           ? format.depth
                           : std::min(format.depth, needs.depth);
    const bool keeps_signs =
        format.family == Family::Plain && format.depth == Depth::F32 && format.format != Format::Rgb9e5;
    filtering.non_negative = !keeps_signs || !needs.use.negative;
}

AlphaMode alpha_mode(const Processing& processing, const FormatNeeds& needs, Format format) {
    if (!needs.use.alpha || info(format).channels < 4) return AlphaMode::Opaque;
    if (processing.premultiply) return AlphaMode::Premultiplied;
    return processing.filtering.alpha_weighted ? AlphaMode::Straight : AlphaMode::Data;
}

Metadata metadata_for(const Recipe& recipe, const Processing& processing, const Chain& chain, int levels) {
    const Edges& edges = processing.filtering.edges;
    Metadata metadata{edges.x,
                      edges.y,
                      recipe.processing.filtering.edges.border_color,
                      recipe.nearest,
                      recipe.anisotropy,
                      {},
                      chain.average_color};
    int top = 0;
    for (std::size_t quality = 0; quality < metadata.top_mips.size(); ++quality) {
        metadata.top_mips[quality] = top = std::clamp(recipe.top_mips[quality], top, levels - 1);
    }
    return metadata;
}

BuiltTexture build(Source source, const Recipe& recipe, const Files& files, SharedWork* shared) {
    BuiltTexture built;
    Arrangement arrangement = recipe.arrangement;
    Processing processing = processing_for(recipe, source, arrangement);
    Filtering as_stored = processing.filtering;
    if (source.linear_light)
        as_stored = {
            .colorspace = Colorspace::Linear, .alpha_weighted = as_stored.alpha_weighted, .edges = as_stored.edges};
    source = arrange(std::move(source), arrangement, files, as_stored);

    if (arrangement.relief == 0 && (recipe.check_normals || processing.filtering.renormalize)) {
        const NormalSurvey survey = survey_normals(source.slices.top().view());
        built.lacks_normals = recipe.check_normals && !survey.holds_normals;
        if (processing.filtering.renormalize) processing.filtering.blue_filler = survey.blue_filler;
    }
    const FormatNeeds needs = needs_of(source, recipe.arrangement, processing);
    const std::vector<Format> formats = candidate_formats(recipe.format, needs, recipe.container);
    suit_to_formats(processing, formats, needs);

    built.shared_chain =
        shared && shared->last && shared->last->arrangement == arrangement && shared->last->processing == processing;
    if (shared && !built.shared_chain) shared->last.reset();
    Chain chain = built.shared_chain ? shared->last->chain : make_chain(std::move(source), processing);
    if (shared) shared->last = {arrangement, processing, chain};
    if (recipe.format.kind != FormatWish::Kind::Keep) chain.original.reset();

    EncodeOptions encoding = recipe.encoding;
    encoding.srgb = processing.filtering.colorspace == Colorspace::Srgb;
    ChainEncoder encoder(chain, encoding);
    Format format = formats.front();
    if (recipe.format.kind == FormatWish::Kind::Smallest && recipe.container.container != Container::Png) {
        const int channels = needs.use.alpha ? 4 : needs.use.color && !needs.use.blue && !needs.srgb ? 2 : 3;
        for (const Format candidate : formats) {
            format = candidate;
            built.trials.push_back({format, encoder.try_top_level(format, channels)});
            if (built.trials.back().psnr >= recipe.format.min_psnr) break;
        }
    }

    built.lost_sign = recipe.format.kind == FormatWish::Kind::Keep && recipe.container.container != Container::Png &&
                      needs.stored && is_signed(*needs.stored) && !is_signed(format);

    const Layout layout{.format = format,
                        .colorspace = info(format).has_srgb ? processing.filtering.colorspace : Colorspace::Linear,
                        .alpha = alpha_mode(processing, needs, format),
                        .extent = chain.slices.top().extent(),
                        .levels = recipe.container.container == Container::Png ? 1 : chain.slices.levels(),
                        .layers = chain.slices.layers,
                        .cube = chain.slices.cube};
    ContainerOptions container = recipe.container;
    if (needs.directions) container.vtf.flags |= vtf_flag::normal;
    built.file = encoder.write(layout, container, metadata_for(recipe, processing, chain, layout.levels));
    return built;
}

} // namespace

BuiltTexture build_texture(Bytes file, const Recipe& recipe, const Files& files, SharedWork* shared) {
    Recipe completed = recipe;
    if (recipe.container.container == Container::Vtf && is_vtf(file)) {
        completed.container.vtf = inherit_from_vtf(recipe.container.vtf, file);
    }
    const bool shared_decoding = shared && shared->source;
    Source source = shared_decoding ? *shared->source : read_source(std::move(file));
    file = Bytes();
    if (shared) shared->source = source;

    BuiltTexture built = build(std::move(source), completed, files, shared);
    built.shared_decoding = shared_decoding;
    return built;
}

BuiltTexture build_texture(Source source, const Recipe& recipe) {
    return build(std::move(source), recipe, {}, nullptr);
}

} // namespace smelt::texture

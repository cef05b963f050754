#include "texture/format_choice.hpp"

#include "base/error.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::texture {
namespace {

using enum Format;

Format first_that_holds(std::span<const Format> formats, ChannelUse use) {
    return *std::find_if(formats.begin(), formats.end() - 1, [&](Format format) { return holds(format, use); });
}

Format uncompressed_for(Depth depth) {
    return depth == Depth::U8 ? Rgba8 : depth == Depth::U16 ? Rgba16 : Rgba16f;
}

Format format_to_keep(const FormatNeeds& needs) {
    if (needs.stored && (!needs.rearranged || holds(*needs.stored, needs.use))) return *needs.stored;
    if (!needs.stored || info(*needs.stored).family == Family::Plain || needs.depth == Depth::F32) {
        return uncompressed_for(needs.depth);
    }
    return holds(Bc5, needs.use) && !needs.srgb ? Bc5 : Bc7;
}

/// The format of `family` that does the same job as a compressed one of another.
Format nearest_in(Family family, Format stored, ChannelUse use) {
    const int channels = info(stored).channels;
    if (stored == Bc6h) return Rgb9e5;
    if (family == Family::Bc) return channels == 1 ? Bc4 : channels == 2 ? Bc5 : Bc7;
    if (family == Family::Etc2) return channels == 1 ? EacR : channels == 2 ? EacRg : use.alpha ? Etc2a : Etc2;
    return family == Family::Astc ? Astc4x4 : uncompressed_for(info(stored).depth);
}

std::vector<Format> all_that_hold(Family family, const FormatNeeds& needs) {
    // Of two formats of one size the one with fewer channels is the better, so it comes first. BC2 and BC3 never
    // beat BC7, one-bit alpha would ruin the mips, and signed and luminance formats would need another shader.
    std::vector<Format> formats{Bc4, Bc1, Bc5, Bc7, EacR, Etc2, EacRg, Etc2a};
    for (const FormatInfo& format : all_formats()) {
        if (format.family == Family::Astc) formats.push_back(format.format);
    }
    formats.insert(formats.end(), {R8, Rg8, Rgba8});
    if (needs.depth == Depth::U16 && !needs.srgb) formats.insert(formats.end(), {R16, Rg16, Rgba16});
    if (needs.depth == Depth::F32) formats = {Bc6h, R16f, Rg16f, Rgb9e5, Rgba16f};

    std::erase_if(formats, [&](Format format) {
        const FormatInfo& about = info(format);
        const bool is_offered = about.family == family || about.family == Family::Plain;
        return !is_offered || !holds(format, needs.use) || (needs.srgb && !about.has_srgb);
    });
    std::ranges::stable_sort(formats, {}, bits_per_texel);
    return formats;
}

/// The presets name formats that only Strata Source has, so older versions get what Valve's games have for the job.
std::vector<Format> suit_to_vtf(std::vector<Format> formats, const FormatWish& wish, const FormatNeeds& needs,
                                const VtfOptions& options) {
    if (!options.format.empty()) return formats;
    const bool is_named = wish.kind == FormatWish::Kind::Listed && wish.formats.size() == 1;
    const bool is_kept = wish.kind == FormatWish::Kind::Keep;
    const Format dxt = needs.use.alpha ? Bc3 : Bc1;
    for (Format& format : formats) {
        const bool is_float = info(format).depth == Depth::F32;
        const bool has_no_number = info(format).family == Family::Plain && !can_hold(Container::Vtf, format);
        if (has_no_number && !is_named) format = uncompressed_for(info(format).depth);
        if (options.version >= vtf_strata) continue;
        if (format == Bc7 || (format == Bc5 && needs.directions && !is_kept)) format = dxt;
        if ((format == Bc4 || format == Bc5) && !is_named && !is_kept) format = dxt;
        if (format == Bc6h || (is_float && !is_named)) format = Rgba16f;
        if ((format == R8 || format == Rg8) && !is_named && !is_kept) format = Rgba8;
    }
    formats.erase(std::ranges::unique(formats).begin(), formats.end());
    return formats;
}

} // namespace

double bits_per_texel(Format format) {
    return 8.0 * info(format).block_bytes / (info(format).block_width * info(format).block_height);
}

std::vector<Format> candidate_formats(const FormatWish& wish, const FormatNeeds& needs,
                                      const ContainerOptions& options) {
    const Container container = options.container;
    const Format listed = first_that_holds(wish.formats, needs.use);
    if (container == Container::Png) {
        // Presets name GPU formats, which mean nothing here.
        if (wish.kind == FormatWish::Kind::Listed && can_hold(container, listed)) return {listed};
        return {needs.depth == Depth::U8 ? Rgba8 : Rgba16};
    }

    const Family family = wish.family.value_or(Family::Bc);
    std::vector<Format> formats{listed};
    if (wish.kind == FormatWish::Kind::Smallest) formats = all_that_hold(family, needs);
    if (wish.kind == FormatWish::Kind::Keep) {
        const Format stored = format_to_keep(needs);
        const bool is_offered = !wish.family || info(stored).family == family || info(stored).family == Family::Plain;
        formats = {is_offered && can_hold(container, stored) ? stored : nearest_in(family, stored, needs.use)};
    }
    if (container == Container::Vtf) formats = suit_to_vtf(std::move(formats), wish, needs, options.vtf);
    for (const Format format : formats) {
        if (can_hold(container, format)) continue;
        throw Error(
            fmt::format("format = \"{}\" can't go with container = \"{}\"", info(format).name, name_of(container)),
            "use \"ktx2\"");
    }
    return formats;
}

} // namespace smelt::texture

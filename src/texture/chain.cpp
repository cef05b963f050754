#include "texture/chain.hpp"

#include "base/error.hpp"
#include "texture/cube/directions.hpp"
#include "texture/filter/mips.hpp"
#include "texture/process/coverage.hpp"
#include "texture/process/padding.hpp"
#include "texture/process/premultiply.hpp"

namespace smelt::texture {
namespace {

/// Where a ringing filter leaves less alpha than this, positive and negative weights have all but cancelled, and
/// dividing by what is left gives no colour to trust.
constexpr float least_trusted_alpha = 1.0f / 32;

/// A level this small gives the average colour as well as the top one does.
constexpr std::size_t area_for_average = 128 * 128;

using Levels = std::vector<SharedImage>;

/// The size of a chain, and which of the source's levels it keeps as they are.
struct Plan {
    Extent extent;
    int levels = 1;
    int first_kept = 0;
    int kept = 0;
};

Plan plan_chain(const Source& source, const Processing& processing) {
    const Extent top = source.slices.top().extent();
    Plan plan{final_extent(top, processing.sizing)};
    const bool keeps_mips = processing.mips == Mips::Keep && source.stored_layout;
    const bool has_mips = keeps_mips ? source.stored_layout->levels > 1 : processing.mips != Mips::None;
    plan.levels = has_mips ? full_level_count(plan.extent) : 1;

    for (int level = 0; level < (keeps_mips ? source.slices.levels() : 1); ++level) {
        if (mip_extent(top, level) != plan.extent) continue;
        plan.first_kept = level;
        plan.kept = keeps_mips ? source.slices.levels() - level : 1;
        if (keeps_mips && source.slices.levels() > 1) plan.levels = plan.kept;
    }
    return plan;
}

void prepare(SharedImage& image, const Processing& processing) {
    const Filtering& filtering = processing.filtering;
    const Filtering linear{.colorspace = Colorspace::Linear, .alpha_weighted = false, .non_negative = true};
    if (processing.encode_light) {
        image = share(transform(image->view(), linear, filtering.unweighted(), Depth::U16));
    } else if (image->depth() == Depth::F32 && filtering.non_negative) {
        // The format would drop negative values anyway, but only after they had darkened their neighbours.
        const std::span values(image->view().row<float>(0), 4 * image->extent().area());
        if (std::ranges::min(values) < 0) image = share(transform(image->view(), linear, linear, Depth::F32));
    }
    if (processing.padding) pad_color(to_edit(image), *processing.padding, filtering.edges);
}

SharedImage mend_ringing(Image image, const Filtering& filtering) {
    if (filtering.filter.rings() && filtering.alpha_weighted) pad_color(image, least_trusted_alpha, filtering.edges);
    return share(std::move(image));
}

/// Turns a slice's source levels into those that it keeps, or a resized top.
void fit(Levels& levels, const Plan& plan, const Processing& processing) {
    levels.erase(levels.begin(), levels.begin() + plan.first_kept);
    levels.resize(std::max(plan.kept, 1));
    for (SharedImage& image : levels) prepare(image, processing);
    if (plan.kept > 0) return;

    Filtering filtering = processing.filtering;
    const bool enlarges = plan.extent.width > levels[0]->width() || plan.extent.height > levels[0]->height();
    if (enlarges && filtering.filter.shape == FilterShape::Box && !processing.blocky) {
        filtering.filter.shape = FilterShape::Triangle;
    }
    levels[0] = mend_ringing(resize(levels[0]->view(), plan.extent, filtering), filtering);
}

void add_mips(Levels& levels, int count, const Processing& processing) {
    if (std::ssize(levels) == count) return;
    for (Image& mip : make_mips(levels[0]->view(), count, processing.filtering, processing.depth)) {
        levels.push_back(mend_ringing(std::move(mip), processing.filtering));
    }
}

void prefilter(std::span<Levels> faces, int count, const Processing& processing) {
    std::vector<PixelView> tops;
    for (const Levels& face : faces) tops.push_back(face[0]->view());
    auto by_level = prefilter_cube(tops, count, processing.prefilter, processing.filtering, processing.depth);
    for (std::size_t face = 0; face < faces.size(); ++face) {
        faces[face].clear();
        for (auto& level : by_level) faces[face].push_back(share(std::move(level[face])));
    }
}

float threshold_for(int level, const Processing& processing) {
    return processing.coverage[std::clamp(level - 1, 0, static_cast<int>(processing.coverage.size()) - 1)];
}

/// What each level is to cover: as much as the source does, at that level's threshold.
std::vector<double> measure_coverage(const Image& top, int levels, const Processing& processing) {
    std::vector<double> shares;
    for (int level = 0; level < levels && !processing.coverage.empty(); ++level) {
        const float threshold = threshold_for(level, processing);
        const bool as_before = level > 0 && threshold == threshold_for(level - 1, processing);
        shares.push_back(as_before ? shares.back() : coverage(top.view(), threshold));
    }
    return shares;
}

void finish(Levels& levels, std::span<const double> shares, const Processing& processing) {
    for (int level = 0; level < std::ssize(levels); ++level) {
        SharedImage& image = levels[level];
        if (!shares.empty()) {
            set_coverage(to_edit(image), shares[level],
                         processing.one_bit_alpha ? 0.5f : threshold_for(level, processing));
        }
        if (processing.late_swizzle.changes_anything()) image = share(processing.late_swizzle.apply(*image));
        if (processing.premultiply) image = share(premultiplied(image->view(), processing.filtering));
    }
}

std::array<float, 4> average_color(const Slices& slices, const Processing& processing) {
    Filtering filtering = processing.filtering.unweighted();
    filtering.alpha_weighted = processing.filtering.alpha_weighted && !processing.premultiply;
    Texel sum{};
    for (const Levels& levels : slices.images) {
        const auto is_small = [](const SharedImage& image) { return image->extent().area() <= area_for_average; };
        sum += mean_texel((*std::find_if(levels.begin(), levels.end() - 1, is_small))->view(), filtering);
    }
    const Texel mean = sum / static_cast<float>(slices.images.size());
    Image one({1, 1}, Depth::F32);
    store_row(&mean, filtering, one, 0);
    std::array<float, 4> color{};
    std::copy_n(one.row<float>(0), color.size(), color.begin());
    return color;
}

bool changes_kept_levels(const Processing& processing, const Layout& stored) {
    return processing.encode_light || processing.padding || processing.prefilter != Prefilter::None ||
           processing.late_swizzle.changes_anything() || !processing.coverage.empty() ||
           processing.premultiply != (stored.alpha == AlphaMode::Premultiplied);
}

} // namespace

Chain make_chain(Source source, const Processing& processing) {
    if (processing.prefilter != Prefilter::None && !source.slices.cube) {
        throw Error("`prefilter` can't go with a texture that is no cube map", "set shape = \"cube\"");
    }
    const Plan plan = plan_chain(source, processing);
    Chain chain{std::move(source.slices)};
    if (source.original && !changes_kept_levels(processing, source.original->file.layout)) {
        chain.original = source.original;
        chain.first_original_level = plan.first_kept;
        chain.original_levels = plan.kept;
    }

    const std::span slices(chain.slices.images);
    std::vector<std::vector<double>> shares;
    for (Levels& levels : slices) {
        shares.push_back(measure_coverage(*levels[0], plan.levels, processing));
        fit(levels, plan, processing);
        if (processing.prefilter == Prefilter::None) add_mips(levels, plan.levels, processing);
    }
    for (std::size_t first = 0; first < slices.size() && processing.prefilter != Prefilter::None; first += face_count) {
        prefilter(slices.subspan(first, face_count), plan.levels, processing);
    }
    for (std::size_t slice = 0; slice < slices.size(); ++slice) finish(slices[slice], shares[slice], processing);
    chain.average_color = average_color(chain.slices, processing);
    return chain;
}

} // namespace smelt::texture

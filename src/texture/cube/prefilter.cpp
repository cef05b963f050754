// The lobe is that of Karis, "Real Shading in Unreal Engine 4". Narrow lobes are sampled from a mip chain, after
// Krivanek and Colbert, "Real-time Shading with Filtered Importance Sampling". Samples of a wide lobe lie so far apart
// that a sun shows as blotches, so those are summed over every texel of a small cube instead.

#include "texture/cube/prefilter.hpp"

#include "base/portable_math.hpp"
#include "texture/cube/directions.hpp"
#include "texture/filter/mips.hpp"
#include "texture/levels.hpp"

#include <algorithm>
#include <numbers>

namespace smelt::texture {
namespace {

/// The cube that wide lobes are summed over, and at. Its texels span under 4 degrees.
constexpr int small_size = 32;

/// From this GGX alpha up, a lobe spans five or more of the small cube's texels.
constexpr float wide_alpha = 0.08f;

constexpr int sample_count = 128;

std::vector<PixelView> views_of(std::span<const Image> images) {
    std::vector<PixelView> views;
    views.reserve(images.size());
    for (const Image& image : images) views.push_back(image.view());
    return views;
}

/// GGX's distribution times pi, for a half vector whose squared cosine to the normal is given.
float distribution(float squared_cosine, float alpha) {
    const float spread = squared_cosine * (alpha * alpha - 1) + 1;
    return alpha * alpha / (spread * spread);
}

/// The environment at every resolution, in linear light.
class Environment {
public:
    Environment(std::span<const PixelView> faces, const Filtering& filtering) {
        levels_.emplace_back(faces, filtering);
        const Filtering linear{.colorspace = Colorspace::Linear, .alpha_weighted = false};
        const int count = full_level_count(extent_of(faces.front()));
        std::vector<std::vector<Image>> by_level(count - 1);
        for (const PixelView face : faces) {
            const Image top = transform(face, filtering, linear, Depth::F32);
            auto mips = make_mips(top.view(), count, linear, Depth::F32);
            for (std::size_t i = 0; i < mips.size(); ++i) by_level[i].push_back(std::move(mips[i]));
        }
        for (const auto& level : by_level) levels_.emplace_back(views_of(level), linear);

        const CubeSampler& nearest =
            *std::ranges::find_if(levels_, [](const auto& cube) { return cube.size() < 2 * small_size; });
        // A cube with fewer texels than that is interpolated, or the sums would be lumpy.
        const int size = std::max(nearest.size(), small_size);
        for (int i = 0; i < face_count * size * size; ++i) {
            const Direction point = direction_at(i / (size * size), i % size + 0.5f, i / size % size + 0.5f, size);
            const float distance = std::sqrt(point.dot(point));
            patches_.push_back({point.unit(), 1 / (distance * distance * distance), nearest.sample(point)});
        }
    }

    int size() const { return levels_.front().size(); }
    Texel top_texel(int face, int x, int y) const { return levels_.front().at(face, x, y); }

    /// With an alpha of 1 the distribution is flat, which leaves the cosine alone.
    Texel sum_lobe(Direction normal, float alpha) const {
        Texel sum{};
        float total = 0;
        for (const Patch& patch : patches_) {
            const float cosine = normal.dot(patch.direction);
            if (cosine <= 0) continue;
            const float weight = distribution((1 + cosine) / 2, alpha) * cosine * patch.solid_angle;
            sum += patch.light * weight;
            total += weight;
        }
        return sum / total;
    }

    Texel sample(Direction direction, float level) const {
        const auto finer = std::min(static_cast<std::size_t>(level), levels_.size() - 1);
        const Texel near = levels_[finer].sample(direction);
        if (level == finer || finer + 1 == levels_.size()) return near;
        return near + (levels_[finer + 1].sample(direction) - near) * (level - finer);
    }

private:
    struct Patch {
        Direction direction;
        /// Relative to a face's middle.
        float solid_angle;
        Texel light;
    };

    std::vector<CubeSampler> levels_;
    std::vector<Patch> patches_;
};

/// Directions around +Z, spread as a narrow lobe is, each with the level whose texels are as large as its share.
class SampledLobe {
public:
    SampledLobe(float alpha, int size) {
        constexpr double golden_turn = std::numbers::phi - 1;
        const double texel_angle = 4 * std::numbers::pi / (face_count * static_cast<double>(size) * size);
        for (int i = 0; i < sample_count; ++i) {
            const double share = (i + 0.5) / sample_count;
            const double squared_cosine = (1 - share) / (1 + (alpha * alpha - 1) * share);
            const double z = 2 * squared_cosine - 1;
            if (z <= 0) continue;
            const double radius = std::sqrt(1 - z * z);
            const double sample_angle = 4 * std::numbers::pi / (sample_count * distribution(squared_cosine, alpha));
            const double level = portable_log(sample_angle / texel_angle) / (2 * std::numbers::ln2);
            samples_.push_back(
                {{static_cast<float>(radius * portable_cos_pi(2 * i * golden_turn)),
                  static_cast<float>(radius * portable_sin_pi(2 * i * golden_turn)), static_cast<float>(z)},
                 static_cast<float>(std::max(level, 0.0))});
        }
    }

    Texel sum(const Environment& environment, Direction normal) const {
        const Direction tangent =
            (std::abs(normal.y) < 0.999f ? Direction{0, 1, 0} : Direction{1, 0, 0}).cross(normal).unit();
        const Direction bitangent = normal.cross(tangent);
        Texel sum{};
        float total = 0;
        for (const auto& [to, level] : samples_) {
            sum += environment.sample(tangent * to.x + bitangent * to.y + normal * to.z, level) * to.z;
            total += to.z;
        }
        return sum / total;
    }

private:
    std::vector<std::pair<Direction, float>> samples_;
};

std::vector<Image> paint_normals(int size, Depth depth, const Filtering& filtering, const auto& texel_for) {
    return paint_faces(size, depth, filtering, [&](int face, int x, int y) {
        return texel_for(direction_at(face, x + 0.5f, y + 0.5f, size).unit());
    });
}

CubeSampler sum_wide_lobe(const Environment& environment, float alpha, int size) {
    const Filtering linear{.colorspace = Colorspace::Linear, .alpha_weighted = false};
    const auto faces = paint_normals(std::min(size, small_size), Depth::F32, linear,
                                     [&](Direction normal) { return environment.sum_lobe(normal, alpha); });
    return {views_of(faces), linear};
}

} // namespace

std::vector<std::vector<Image>> prefilter_cube(std::span<const PixelView> faces, int levels, Prefilter prefilter,
                                               const Filtering& filtering, Depth depth) {
    const Environment environment(faces, filtering);
    std::optional<CubeSampler> wide;
    std::vector<std::vector<Image>> result;
    for (int level = 0; level < levels; ++level) {
        const int size = std::max(1, environment.size() >> level);
        const float roughness =
            prefilter == Prefilter::Cosine ? 1 : static_cast<float>(level) / std::max(1, levels - 1);
        const float alpha = roughness * roughness;
        const auto add = [&](const auto& texel_for) {
            result.push_back(paint_normals(size, depth, filtering, texel_for));
        };
        if (alpha == 0) {
            result.push_back(
                paint_faces(size, depth, filtering, std::bind_front(&Environment::top_texel, &environment)));
        } else if (alpha < wide_alpha) {
            const SampledLobe lobe(alpha, environment.size());
            add([&](Direction normal) { return lobe.sum(environment, normal); });
        } else {
            if (!wide || prefilter == Prefilter::Ggx) wide = sum_wide_lobe(environment, alpha, size);
            add([&](Direction normal) { return wide->sample(normal); });
        }
    }
    return result;
}

} // namespace smelt::texture

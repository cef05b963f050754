#include "texture/normals.hpp"

#include "texture/image.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace smelt::texture {
namespace {

struct Vector {
    float x = 0;
    float y = 0;
    float z = 0;

    float length() const { return std::sqrt(x * x + y * y + z * z); }
};

/// The distance between neighbouring 8-bit codes, on the scale of -1 to 1.
constexpr float code_step = 2.0f / 255;

/// How far from 1 a length may be after rounding alone, and after lossy compression or scaling too.
constexpr float exact_tolerance = 4 * code_step;
constexpr float rough_tolerance = 0.25f;

/// The share of texels that must pass a test for the image to pass it.
constexpr float quorum = 0.8f;

/// The least share of a map that must be in use.
constexpr float least_coverage = 0.02f;

/// Slopes cancel over a tangent-space map, so its mean stays near the z axis: within this tangent, about 20 degrees.
constexpr float steepest_mean = 0.36f;

/// Up to a few thousand texels from all over the image. Transparent ones count only if there are no others.
template <typename Channel>
std::vector<Vector> sample_vectors(PixelView pixels) {
    constexpr std::size_t most_samples = 8192;
    // A prime above any image's area: stepping by it repeats no texel and falls in with no pattern.
    constexpr std::size_t stride = 2654435761;

    const std::size_t area = extent_of(pixels).area();
    std::vector<Vector> visible, transparent;
    for (std::size_t i = 0; i < std::min(area, most_samples); ++i) {
        const Channel* pixel = pixels.row<Channel>(0) + 4 * (i * stride % area);
        const auto component = [&](int c) { return to_unit(pixel[c]) * 2 - 1; };
        (pixel[3] > 0 ? visible : transparent).push_back({component(0), component(1), component(2)});
    }
    return visible.empty() ? transparent : visible;
}

bool is_grey(Vector v) {
    return std::max({v.x, v.y, v.z}) - std::min({v.x, v.y, v.z}) < exact_tolerance;
}

template <typename Channel>
std::optional<float> constant_blue(PixelView pixels) {
    const Channel* first = pixels.row<Channel>(0);
    for (const Channel* pixel = first; pixel != pixels.row<Channel>(pixels.height); pixel += 4) {
        if (pixel[2] != first[2]) return std::nullopt;
    }
    return to_unit(first[2]);
}

bool most(std::span<const Vector> vectors, auto test) {
    return std::ranges::count_if(vectors, test) >= quorum * vectors.size();
}

bool faces_out_on_average(std::span<const Vector> vectors) {
    Vector sum;
    for (const Vector& v : vectors) sum = {sum.x + v.x, sum.y + v.y, sum.z + v.z};
    return Vector{sum.x, sum.y}.length() < steepest_mean * sum.z;
}

bool are_normals(std::span<const Vector> vectors) {
    const auto unit_within = [](float tolerance) {
        return [tolerance](Vector v) { return std::abs(v.length() - 1) < tolerance; };
    };
    // Many colours are roughly of unit length, so rough lengths convince only along with the right mean direction.
    return most(vectors, unit_within(exact_tolerance)) ||
           (most(vectors, unit_within(rough_tolerance)) && faces_out_on_average(vectors));
}

/// Tools that write only x and y fill blue with black, white or the code for zero.
std::optional<float> blue_filler(std::span<const Vector> vectors, std::optional<float> constant) {
    if (constant && (*constant == 1 || std::abs(*constant - 0.5f) < code_step)) return constant;
    // Lossy compression leaves noise on black, where a real z would point straight into the surface.
    if (!vectors.empty() && most(vectors, [](Vector v) { return v.z < -1 + rough_tolerance / 2; })) return 0.0f;
    return std::nullopt;
}

} // namespace

NormalSurvey survey_normals(PixelView pixels) {
    return with_channel_type(pixels.depth, [&]<typename Channel>(Channel) -> NormalSurvey {
        std::vector<Vector> vectors = sample_vectors<Channel>(pixels);
        // Bakers fill unused areas with black, white or grey, and two shades of grey happen to have unit length.
        const float enough = least_coverage * vectors.size();
        std::erase_if(vectors, is_grey);

        const auto filler = blue_filler(vectors, constant_blue<Channel>(pixels));
        if (vectors.size() < enough) return {false, filler};
        if (!filler) return {are_normals(vectors)};

        // With z derived, any x and y inside the unit circle make a unit vector, so only the mean can tell.
        for (Vector& v : vectors) v.z = std::sqrt(std::max(0.0f, 1 - v.x * v.x - v.y * v.y));
        return {are_normals(vectors) && faces_out_on_average(vectors), filler};
    });
}

} // namespace smelt::texture

// Ear clipping, in the plane that the polygon mostly lies in.

#include "model/polygon.hpp"

#include "base/error.hpp"
#include "model/math.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model {
namespace {

/// The search for ears takes time with the square of this.
constexpr std::size_t most_concave_corners = 20'000;

/// Newell's normal, whose length is twice the area.
glm::dvec3 area_normal(std::span<const Vec3> corners) {
    const glm::dvec3 origin = to_vector(corners[0]);
    glm::dvec3 normal(0);
    for (std::size_t i = 1; i + 1 < corners.size(); ++i) {
        normal += glm::cross(to_vector(corners[i]) - origin, to_vector(corners[i + 1]) - origin);
    }
    return normal;
}

void split_quad(std::span<const Vec3> corners, std::vector<std::uint32_t>& triangles) {
    const glm::dvec3 a = to_vector(corners[0]), b = to_vector(corners[1]), c = to_vector(corners[2]),
                     d = to_vector(corners[3]);
    // Modelling programs cut from the first corner. Only a dent, or three corners in a row, calls for the other way.
    const bool first_way_folds = glm::dot(glm::cross(b - a, c - a), glm::cross(c - a, d - a)) <= 0;
    const bool other_way_is_sound = glm::dot(glm::cross(b - a, d - a), glm::cross(c - b, d - b)) > 0;
    if (first_way_folds && other_way_is_sound) {
        triangles.insert(triangles.end(), {0, 1, 3, 1, 2, 3});
    } else {
        triangles.insert(triangles.end(), {0, 1, 2, 0, 2, 3});
    }
}

/// Positive if a, b and c turn left.
double turn(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

class Ring {
public:
    explicit Ring(std::span<const Vec3> corners) {
        const glm::dvec3 normal = area_normal(corners), size = glm::abs(normal);
        const int up = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
        const auto count = static_cast<std::uint32_t>(corners.size());
        for (std::uint32_t i = 0; i < count; ++i) {
            const glm::dvec2 flat(corners[i][(up + 1) % 3], corners[i][(up + 2) % 3] * (normal[up] < 0 ? -1.0 : 1.0));
            corners_.push_back({flat, (i + count - 1) % count, (i + 1) % count});
        }
        for (std::uint32_t i = 0; i < count; ++i) {
            if (turn_at(i) <= 0) dents_.push_back(i);
        }
        if (!dents_.empty() && count > most_concave_corners) {
            throw Error(fmt::format("a concave polygon has more than {} corners", most_concave_corners),
                        "triangulate it");
        }
    }

    void clip(std::vector<std::uint32_t>& triangles) {
        std::uint32_t at = 1;
        std::size_t misses = 0;
        bool crosses_itself = false;
        for (std::size_t left = corners_.size(); left >= 3;) {
            const auto [point, before, after] = corners_[at];
            crosses_itself |= misses > left;
            if (crosses_itself || is_ear(at)) {
                triangles.insert(triangles.end(), {before, at, after});
                corners_[before].after = after;
                corners_[after].before = before;
                std::erase_if(dents_, [&](std::uint32_t i) {
                    return i == at || ((i == before || i == after) && turn_at(i) > 0);
                });
                --left;
                misses = 0;
            } else {
                ++misses;
            }
            at = after;
        }
    }

private:
    struct Corner {
        glm::dvec2 point;
        std::uint32_t before = 0;
        std::uint32_t after = 0;
    };

    double turn_at(std::uint32_t i) const {
        return turn(corners_[corners_[i].before].point, corners_[i].point, corners_[corners_[i].after].point);
    }

    /// Only a dent can lie inside an ear.
    bool is_ear(std::uint32_t i) const {
        const glm::dvec2 a = corners_[corners_[i].before].point, b = corners_[i].point,
                         c = corners_[corners_[i].after].point;
        if (a == b || b == c) return true;
        return turn(a, b, c) > 0 && std::ranges::none_of(dents_, [&](std::uint32_t dent) {
                   const glm::dvec2& p = corners_[dent].point;
                   return p != a && p != b && p != c && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0;
               });
    }

    std::vector<Corner> corners_;
    std::vector<std::uint32_t> dents_;
};

} // namespace

void triangulate(std::span<const Vec3> corners, std::vector<std::uint32_t>& triangles) {
    if (corners.size() == 3) triangles.insert(triangles.end(), {0, 1, 2});
    if (corners.size() == 4) split_quad(corners, triangles);
    if (corners.size() > 4) Ring(corners).clip(triangles);
}

} // namespace smelt::model

#pragma once

#include "model/math.hpp"

#include <glm/common.hpp>
#include <smelt_formats.h>

namespace smelt::model {

struct Box {
    glm::dvec3 min{HUGE_VAL};
    glm::dvec3 max{-HUGE_VAL};

    bool is_empty() const { return min.x > max.x; }
    glm::dvec3 size() const { return is_empty() ? glm::dvec3(0) : max - min; }

    void add(const glm::dvec3& point) {
        min = glm::min(min, point);
        max = glm::max(max, point);
    }

    void add(std::span<const Vec3> points) {
        for (const Vec3& point : points) add(to_vector(point));
    }

    void add(std::span<const Vec2> points) {
        for (const Vec2& point : points) add(glm::dvec3(point[0], point[1], 0));
    }
};

/// Zeros for an empty box.
SmeltBounds to_bounds(const Box& box);

/// Where a mesh stands in the rest pose.
struct Placement {
    /// In its own space.
    Box box;
    /// Into the world, for the instance that is largest there.
    glm::dmat4 matrix{1};
    /// How that stretches each axis; one where it flattens it.
    glm::dvec3 stretch{1};
    int instances = 0;

    double scale() const { return std::max({stretch.x, stretch.y, stretch.z}); }
};

/// By mesh.
std::vector<Placement> place_meshes(const Scene& scene);

/// Of every vertex in the rest pose: morphed, skinned and placed by its node. Throws Error if it passes a float's
/// range.
Box rest_bounds(const Scene& scene, std::span<const Placement> placements);

} // namespace smelt::model

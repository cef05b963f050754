#include "model/math.hpp"

#include "base/portable_math.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace smelt::model {
namespace {

/// Relative to the matrix's own size. Floats in files are no better than this.
constexpr double shear_tolerance = 1e-5;

/// Some unit vector at right angles to a unit vector.
glm::dvec3 across(const glm::dvec3& axis) {
    return glm::normalize(glm::cross(axis, std::abs(axis.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0)));
}

/// The rotation that the longest axes of a matrix follow, however flat it is.
glm::dmat3 orthonormal_axes(const glm::dmat3& axes) {
    std::array order{0, 1, 2};
    std::ranges::stable_sort(order, std::greater(), [&](int axis) { return glm::length(axes[axis]); });
    const auto [first, second, third] = order;
    glm::dmat3 unit(1);
    if (!(glm::length(axes[first]) > 0)) return unit;
    unit[first] = glm::normalize(axes[first]);
    const glm::dvec3 rest = axes[second] - unit[first] * glm::dot(axes[second], unit[first]);
    unit[second] = glm::length(rest) > 1e-12 * glm::length(axes[first]) ? glm::normalize(rest) : across(unit[first]);
    unit[third] = glm::cross(unit[(third + 1) % 3], unit[(third + 2) % 3]);
    return unit;
}

Vec3 unit_or_zero(const glm::dvec3& direction) {
    const double length = glm::length(direction);
    return length > 0 ? to_floats(direction / length) : Vec3{};
}

void transform_subset(Subset& subset, const glm::dmat4& matrix) {
    const glm::dmat3 linear(matrix);
    const bool mirrors = glm::determinant(linear) < 0;
    // The inverse's transpose, but for a factor, and defined for a flat matrix too.
    const glm::dmat3 for_normals = glm::dmat3(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                              glm::cross(linear[0], linear[1])) *
                                   (mirrors ? -1.0 : 1.0);
    for (Morph& morph : subset.morphs) {
        for (Vec3& offset : morph.positions) offset = to_floats(linear * to_vector(offset));
        for (std::size_t i = 0; i < morph.normals.size() && !subset.normals.empty(); ++i) {
            const double length = glm::length(for_normals * to_vector(subset.normals.at(morph.vertices.at(i))));
            if (length > 0) morph.normals[i] = to_floats(for_normals * to_vector(morph.normals[i]) / length);
        }
    }
    for (Vec3& position : subset.positions) position = to_floats(move_point(matrix, position));
    for (Vec3& normal : subset.normals) normal = unit_or_zero(for_normals * to_vector(normal));
    for (Vec4& tangent : subset.tangents) {
        const auto [x, y, z] = unit_or_zero(linear * glm::dvec3(tangent[0], tangent[1], tangent[2]));
        tangent = {x, y, z, mirrors ? -tangent[3] : tangent[3]};
    }
    for (std::size_t i = 0; mirrors && i + 2 < subset.indices.size(); i += 3) {
        std::swap(subset.indices[i + 1], subset.indices[i + 2]);
    }
}

} // namespace

glm::dmat4 to_matrix(const Mat4& numbers) {
    glm::dmat4 matrix;
    for (int i = 0; i < 16; ++i) matrix[i / 4][i % 4] = numbers[i];
    return matrix;
}

Mat4 to_floats(const glm::dmat4& matrix) {
    Mat4 numbers;
    for (int i = 0; i < 16; ++i) numbers[i] = static_cast<float>(matrix[i / 4][i % 4]);
    return numbers;
}

glm::dmat3 to_matrix(const glm::dquat& rotation) {
    return glm::mat3_cast(glm::normalize(rotation));
}

glm::dquat to_rotation(const glm::dmat3& orthonormal) {
    return glm::normalize(glm::quat_cast(orthonormal));
}

glm::dmat4 to_matrix(const Transform& transform) {
    glm::dmat4 matrix(to_matrix(to_rotation(transform.rotation)));
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= transform.scale[axis];
    matrix[3] = glm::dvec4(to_vector(transform.translation), 1);
    return matrix;
}

Transform decompose(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    const double mirror = glm::determinant(axes) < 0 ? -1 : 1;
    const glm::dmat3 unit = orthonormal_axes({axes[0] * mirror, axes[1], axes[2]});
    const glm::dvec3 scale(glm::dot(axes[0], unit[0]), glm::dot(axes[1], unit[1]), glm::dot(axes[2], unit[2]));
    return {to_floats(glm::dvec3(matrix[3])), to_floats(to_rotation(unit)), to_floats(scale)};
}

bool is_free_of_shear(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    return std::ranges::all_of(std::array{0, 1, 2}, [&](int axis) {
        const glm::dvec3 &a = axes[axis], &b = axes[(axis + 1) % 3];
        return std::abs(glm::dot(a, b)) <= shear_tolerance * glm::length(a) * glm::length(b);
    });
}

glm::dquat rotation_about(int axis, double degrees) {
    glm::dvec3 vector(0);
    vector[axis] = portable_sin_pi(degrees / 360);
    return {portable_cos_pi(degrees / 360), vector};
}

glm::dquat interpolate(const glm::dquat& from, glm::dquat to, double fraction) {
    if (glm::dot(from, to) < 0) to = -to;
    const double angle = 2 * portable_atan2_pi(glm::length(from - to), glm::length(from + to));
    if (angle < 1e-6) return glm::normalize(from * (1 - fraction) + to * fraction);
    return glm::normalize(from * portable_sin_pi((1 - fraction) * angle) + to * portable_sin_pi(fraction * angle));
}

void transform_mesh(Mesh& mesh, const glm::dmat4& matrix) {
    for (Subset& subset : mesh.subsets) transform_subset(subset, matrix);
}

} // namespace smelt::model

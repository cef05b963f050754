#pragma once

// Between a scene's plain numbers and glm's doubles. glm's sines, cosines and slerp differ between CPUs: use these.

#include "model/scene.hpp"

#include <glm/ext/matrix_double3x3.hpp>
#include <glm/ext/matrix_double4x4.hpp>
#include <glm/ext/quaternion_double.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace smelt::model {

inline glm::dvec3 to_vector(const Vec3& v) {
    return {v[0], v[1], v[2]};
}

inline Vec3 to_floats(const glm::dvec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline glm::dquat to_rotation(const Quat& q) {
    return {q[3], q[0], q[1], q[2]};
}

inline Quat to_floats(const glm::dquat& q) {
    return {static_cast<float>(q.x), static_cast<float>(q.y), static_cast<float>(q.z), static_cast<float>(q.w)};
}

glm::dmat4 to_matrix(const Mat4& numbers);
Mat4 to_floats(const glm::dmat4& matrix);

glm::dmat3 to_matrix(const glm::dquat& rotation);
glm::dquat to_rotation(const glm::dmat3& orthonormal);

glm::dmat4 to_matrix(const Transform& transform);

/// The nearest transform, which drops any shear. A mirror becomes a negative scale along x.
Transform decompose(const glm::dmat4& matrix);

/// Whether `decompose` loses nothing worth having.
bool is_free_of_shear(const glm::dmat4& matrix);

/// About x, y or z, for an `axis` of 0, 1 or 2.
glm::dquat rotation_about(int axis, double degrees);

/// The short way round.
glm::dquat interpolate(const glm::dquat& from, glm::dquat to, double fraction);

inline glm::dvec3 move_point(const glm::dmat4& matrix, const Vec3& point) {
    return matrix * glm::dvec4(to_vector(point), 1);
}

/// Bakes a matrix into positions, normals, tangents and morphs, and turns the triangles over if it mirrors.
void transform_mesh(Mesh& mesh, const glm::dmat4& matrix);

} // namespace smelt::model

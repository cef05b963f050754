#include "model/fbx/euler.hpp"

#include "base/portable_math.hpp"

#include <cmath>

namespace smelt::model::fbx {

RotationOrder rotation_order(std::int64_t number) {
    constexpr std::array<RotationOrder, 6> orders{{xyz, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    return static_cast<std::size_t>(number) < orders.size() ? orders[number] : xyz;
}

glm::dquat from_euler(const glm::dvec3& degrees, const RotationOrder& order) {
    glm::dquat rotation(1, 0, 0, 0);
    for (const int axis : order) {
        if (degrees[axis] != 0) rotation = rotation_about(axis, degrees[axis]) * rotation;
    }
    return rotation;
}

glm::dvec3 to_euler(const glm::dquat& rotation, const RotationOrder& order) {
    const auto [i, j, k] = order;
    const glm::dmat3 m = to_matrix(rotation);
    const double sign = j == (i + 1) % 3 ? 1 : -1;
    const double cosine = std::sqrt(m[i][i] * m[i][i] + m[i][j] * m[i][j]);
    // Where the first and last axes line up, the first takes the whole turn.
    const bool is_locked = cosine < 1e-8;
    glm::dvec3 half_turns;
    half_turns[i] =
        is_locked ? portable_atan2_pi(-sign * m[k][j], m[j][j]) : portable_atan2_pi(sign * m[j][k], m[k][k]);
    half_turns[j] = portable_atan2_pi(-sign * m[i][k], cosine);
    half_turns[k] = is_locked ? 0 : portable_atan2_pi(sign * m[i][j], m[i][i]);
    return half_turns * 180.0;
}

} // namespace smelt::model::fbx

#include "animation/motion.hpp"

#include "model/math.hpp"

#include <glm/ext/quaternion_common.hpp>

namespace smelt::animation {

using model::to_floats;
using model::to_rotation;
using model::to_vector;

Transform Motion::stored(std::size_t frame, std::size_t joint) const {
    const Transform& pose = at(frame, joint);
    if (reference.empty()) return pose;
    const Transform& base = reference[joint];
    Transform difference{to_floats(to_vector(pose.translation) - to_vector(base.translation)),
                         to_floats(glm::conjugate(to_rotation(base.rotation)) * to_rotation(pose.rotation))};
    for (int axis = 0; axis < 3; ++axis)
        difference.scale[axis] = base.scale[axis] == 0 ? 1 : pose.scale[axis] / base.scale[axis];
    return difference;
}

Transform Motion::restored(const Transform& sampled, std::size_t joint) const {
    if (reference.empty()) return sampled;
    const Transform& base = reference[joint];
    return {to_floats(to_vector(base.translation) + to_vector(sampled.translation)),
            to_floats(to_rotation(base.rotation) * to_rotation(sampled.rotation)),
            to_floats(to_vector(base.scale) * to_vector(sampled.scale))};
}

} // namespace smelt::animation

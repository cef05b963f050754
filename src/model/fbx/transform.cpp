#include "model/fbx/transform.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace smelt::model::fbx {
namespace {

/// Too small to see, yet a float can undo it.
constexpr double least_scale = 1e-5;
constexpr double least_inherited_scale = 1e-15;

glm::dvec3 away_from_zero(glm::dvec3 scale, double least = least_scale) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(scale[axis]) < least) scale[axis] = std::copysign(least, scale[axis]);
    }
    return scale;
}

Channel channel_of(const Model& model, const Take& take, std::size_t part) {
    return {take, *model.object, part_names[part], model.rest[part], model.order};
}

} // namespace

Model::Model(const Object& from, const Model* parent_model) : object(&from), parent(parent_model) {
    const PropertyTable& properties = from.properties;
    const std::int64_t inherit_type = properties.integer("InheritType", 1);
    if (parent && (inherit_type == 0 || inherit_type == 2)) {
        inheritance = static_cast<Inheritance>(inherit_type);
        scale_source = inheritance == Inheritance::OwnAxes ? parent : parent->scale_source;
    }
    has_rotation_space =
        properties.integer("RotationActive", 1) != 0 && properties.integer("RotationSpaceForLimitOnly") == 0;
    if (has_rotation_space) order = rotation_order(properties.integer("RotationOrder"));
    for (std::size_t part = 0; part < rest.size(); ++part) {
        rest[part] = properties.vector(part_names[part], part == Scaling ? 1 : 0);
    }
}

Motion::Motion(const Model& model, const Take& take) : model_(model) {
    for (std::size_t part = 0; part < parts_.size(); ++part) parts_[part] = channel_of(model, take, part);
    pre_rotation_ = from_euler(parts_[PreRotation].at(take.start));
    post_rotation_ = from_euler(parts_[PostRotation].at(take.start));
    if (model.inheritance == Inheritance::Matrix) return;
    for (const Model* ancestor = model.parent; ancestor; ancestor = ancestor->scale_source) {
        inherited_scales_.push_back(channel_of(*ancestor, take, Scaling));
    }
}

bool Motion::is_set() const {
    return std::ranges::any_of(parts_, &Channel::is_set) || std::ranges::any_of(inherited_scales_, &Channel::is_set);
}

std::vector<const Curve*> Motion::curves() const {
    std::vector<const Curve*> all;
    for (const Channel& channel : parts_) channel.list_curves(all);
    for (const Channel& channel : inherited_scales_) channel.list_curves(all);
    return all;
}

glm::dquat Motion::rotation_at(double time) const {
    const glm::dquat own = from_euler(parts_[Rotation].at(time), model_.order);
    if (!model_.has_rotation_space) return own;
    // These two turn about x, y and z in that order, whatever the model's order.
    const glm::dquat pre = parts_[PreRotation].moves() ? from_euler(parts_[PreRotation].at(time)) : pre_rotation_;
    const glm::dquat post = parts_[PostRotation].moves() ? from_euler(parts_[PostRotation].at(time)) : post_rotation_;
    return pre * own * glm::dquat(post.w, -post.x, -post.y, -post.z);
}

Placement Motion::at(double time) const {
    const auto part = [&](Part which) { return parts_[which].at(time); };
    const glm::dvec3 scale = part(Scaling), rotation_pivot = part(RotationPivot), scaling_pivot = part(ScalingPivot);
    const glm::dquat rotation = rotation_at(time);
    const glm::dvec3 arm = part(ScalingOffset) + scaling_pivot - scale * scaling_pivot - rotation_pivot;
    Placement placement{rotation, part(Translation) + part(RotationOffset) + rotation_pivot + rotation * arm,
                        model_.is_divided_by ? away_from_zero(scale) : scale, glm::dvec3(1)};
    if (inherited_scales_.empty()) return placement;

    glm::dvec3 above_parent(1), of_parent(1);
    for (const Channel& ancestor : std::views::reverse(inherited_scales_)) {
        above_parent = of_parent;
        of_parent = away_from_zero(above_parent * away_from_zero(ancestor.at(time)), least_inherited_scale);
    }
    placement.undo = 1.0 / of_parent;
    placement.scale *= model_.inheritance == Inheritance::OwnAxes ? of_parent : above_parent;
    return placement;
}

glm::dmat4 geometric_transform(const Object& model) {
    glm::dmat4 matrix(to_matrix(from_euler(model.properties.vector("GeometricRotation"))));
    const glm::dvec3 scale = model.properties.vector("GeometricScaling", 1);
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= scale[axis];
    matrix[3] = glm::dvec4(model.properties.vector("GeometricTranslation"), 1);
    return matrix;
}

} // namespace smelt::model::fbx

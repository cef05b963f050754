#include "model/fbx/channel.hpp"

#include "base/portable_math.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::model::fbx {
namespace {

/// That share of a scale's effect. A mirror stays one.
glm::dvec3 share_of_scale(glm::dvec3 scale, double share) {
    if (share <= 0) return glm::dvec3(1);
    for (int axis = 0; axis < 3 && share < 1; ++axis) {
        double& factor = scale[axis];
        if (std::isnormal(factor)) factor = std::copysign(portable_pow(std::abs(factor), share), factor);
    }
    return scale;
}

} // namespace

Channel::Channel(const Take& take, const Object& object, std::string_view property, const glm::dvec3& rest,
                 const RotationOrder& order)
    : base_(rest), order_(order), is_rotation_(property == part_names[Rotation]),
      is_scale_(property == part_names[Scaling]) {
    bool any_moves = false;
    for (const Layer& layer : take.layers) {
        const auto found = layer.curves.find({object.record, property});
        if (found == layer.curves.end()) continue;
        layers_.push_back({&layer, &found->second, &layer == &take.layers.front()});
        any_moves = any_moves || layer.weight.moves() || std::ranges::any_of(found->second, &Curve::moves);
    }
    is_set_ = !layers_.empty();
    if (any_moves) return;
    base_ = blend_layers(0);
    layers_.clear();
}

void Channel::list_curves(std::vector<const Curve*>& curves) const {
    for (const Contribution& contribution : layers_) {
        if (contribution.layer->weight.moves()) curves.push_back(&contribution.layer->weight);
        for (const Curve& curve : *contribution.curves) {
            if (curve.moves()) curves.push_back(&curve);
        }
    }
}

glm::dvec3 Channel::blend_layers(double time) const {
    glm::dvec3 result = base_;
    for (const auto& [layer, curves, is_bottom] : layers_) {
        const glm::dvec3 value((*curves)[0].at(time), (*curves)[1].at(time), (*curves)[2].at(time));
        const bool replaces = is_bottom || layer->blend == Layer::Blend::Replace;
        result = replaces ? value : blend(*layer, result, value, std::clamp(layer->weight.at(time) / 100, 0.0, 1.0));
    }
    return result;
}

glm::dvec3 Channel::blend(const Layer& layer, const glm::dvec3& below, const glm::dvec3& value, double weight) const {
    const bool adds = layer.blend == Layer::Blend::Add;
    if (is_rotation_ && layer.composes_rotations) {
        const glm::dquat from = from_euler(below, order_), own = from_euler(value, order_);
        return to_euler(interpolate(from, adds ? from * own : own, weight), order_);
    }
    const double kept = adds ? 1 : 1 - weight;
    if (is_scale_ && layer.composes_scales) return share_of_scale(below, kept) * share_of_scale(value, weight);
    return below * kept + value * weight;
}

} // namespace smelt::model::fbx

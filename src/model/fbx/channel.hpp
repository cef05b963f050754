#pragma once

#include "model/fbx/euler.hpp"
#include "model/fbx/takes.hpp"

namespace smelt::model::fbx {

/// One property through one take, with its layers blended. The take must outlive it.
class Channel {
public:
    Channel() = default;
    /// `order` matters only to the model's own rotation.
    Channel(const Take& take, const Object& object, std::string_view property, const glm::dvec3& rest,
            const RotationOrder& order = xyz);

    /// Whether the take says anything about it.
    bool is_set() const { return is_set_; }
    bool moves() const { return !layers_.empty(); }
    glm::dvec3 at(double time) const { return moves() ? blend_layers(time) : base_; }

    /// Adds the curves that make it move.
    void list_curves(std::vector<const Curve*>& curves) const;

private:
    struct Contribution {
        const Layer* layer;
        const Curves* curves;
        bool is_bottom;
    };

    glm::dvec3 blend_layers(double time) const;
    glm::dvec3 blend(const Layer& layer, const glm::dvec3& below, const glm::dvec3& value, double weight) const;

    glm::dvec3 base_{0};
    std::vector<Contribution> layers_;
    RotationOrder order_ = xyz;
    bool is_rotation_ = false;
    bool is_scale_ = false;
    bool is_set_ = false;
};

} // namespace smelt::model::fbx

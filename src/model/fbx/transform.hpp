#pragma once

// FBX places a model by
//
//     T * Roff * Rp * Rpre * R * Rpost^-1 * Rp^-1 * Soff * Sp * S * Sp^-1
//
// which always comes to one translation, rotation and scale. What doesn't is a parent's scale that is inherited other
// than through the matrix: that has to be undone between the translation and the rotation.

#include "model/fbx/channel.hpp"

namespace smelt::model::fbx {

/// What a parent's scale does to a child, by the file's numbers.
enum class Inheritance {
    /// It scales the child along the child's own axes (RrSs).
    OwnAxes,
    /// As matrices multiply (RSrs).
    Matrix,
    /// It only moves the child: Maya's "segment scale compensate" (Rrs).
    Ignored,
};

/// A place in the hierarchy.
struct Model {
    Model(const Object& from, const Model* parent_model);

    const Object* object;
    const Model* parent;
    Inheritance inheritance = Inheritance::Matrix;
    /// The ancestor whose scale multiplies its own, axis by axis; may be null.
    const Model* scale_source = nullptr;
    /// Whether a child divides by its scale, which then mustn't reach zero.
    bool is_divided_by = false;
    /// Whether its rotation order and its pre- and post-rotation count.
    bool has_rotation_space = true;
    RotationOrder order = xyz;
    /// By Part.
    std::array<glm::dvec3, part_names.size()> rest;
    /// In the scene.
    int node = none;
};

/// translation * undo * rotation * scale.
struct Placement {
    glm::dquat rotation;
    glm::dvec3 translation;
    glm::dvec3 scale;
    glm::dvec3 undo;
};

/// A model's placement through a take. An empty take gives it at rest.
class Motion {
public:
    Motion(const Model& model, const Take& take);

    /// Whether the take has any say in it.
    bool is_set() const;
    /// Those that make it move.
    std::vector<const Curve*> curves() const;
    /// How many ancestors it has to consult.
    std::size_t reach() const { return inherited_scales_.size(); }

    Placement at(double time) const;

private:
    glm::dquat rotation_at(double time) const;

    const Model& model_;
    std::array<Channel, part_names.size()> parts_;
    glm::dquat pre_rotation_;
    glm::dquat post_rotation_;
    /// The parent's first, then its source's, and so on.
    std::vector<Channel> inherited_scales_;
};

/// Moves a model's mesh, and not its children.
glm::dmat4 geometric_transform(const Object& model);

} // namespace smelt::model::fbx

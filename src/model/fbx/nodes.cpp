// A model is one node, unless undoing its parent's scale would shear it at some time. Then a helper above it holds its
// translation and the undoing.

#include "model/fbx/bake.hpp"
#include "model/fbx/import.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::model::fbx {
namespace {

/// Where a placement's parts start in a row of samples.
constexpr std::size_t rotation_column = 0, translation_column = 4, scale_column = 7, undo_column = 10;
constexpr std::size_t plain_width = 10, full_width = 13;

/// Captured motion has scales that differ by this much from axis to axis, for no reason.
constexpr double shear_tolerance = 1e-4;

template <std::size_t Width = 3>
std::array<float, Width> part_of(std::span<const float> row, std::size_t column) {
    std::array<float, Width> part;
    std::copy_n(&row[column], Width, part.begin());
    return part;
}

Samples sample_motion(const Model& model, const Motion& motion, const Take& take, Budget& budget) {
    const auto evaluate = [&](double tick, std::span<float> row) {
        const Placement placement = motion.at(tick);
        std::ranges::copy(to_floats(placement.rotation), &row[rotation_column]);
        std::ranges::copy(to_floats(placement.translation), &row[translation_column]);
        std::ranges::copy(to_floats(placement.scale), &row[scale_column]);
        if (row.size() == full_width) std::ranges::copy(to_floats(placement.undo), &row[undo_column]);
    };
    const std::size_t width = model.inheritance == Inheritance::Matrix ? plain_width : full_width;
    return sample_signal({width, true, motion.curves(), motion.reach() * sizeof(Vec3), evaluate}, take, budget);
}

/// The undoing as a scale along the model's own axes; nothing if it would shear them.
std::optional<glm::dvec3> undo_on_own_axes(std::span<const float> row) {
    const glm::dvec3 undo = to_vector(part_of(row, undo_column));
    if (undo.x == undo.y && undo.x == undo.z) return undo;
    const glm::dmat3 axes = to_matrix(to_rotation(part_of<4>(row, rotation_column)));
    glm::dvec3 own;
    for (int axis = 0; axis < 3; ++axis) {
        own[axis] = glm::dot(axes[axis], undo * axes[axis]);
        const double skew = glm::length(undo * axes[axis] - own[axis] * axes[axis]);
        if (skew > shear_tolerance * std::abs(own[axis])) return std::nullopt;
    }
    return own;
}

bool shears(const Samples& samples) {
    for (std::size_t i = 0; samples.width == full_width && i < samples.times.size(); ++i) {
        if (!undo_on_own_axes(samples.row(i))) return true;
    }
    return false;
}

void fold_undo_into_scale(Samples& samples) {
    for (std::size_t i = 0; samples.width == full_width && i < samples.times.size(); ++i) {
        const std::span<float> row = samples.row(i);
        const glm::dvec3 scale = to_vector(part_of(row, scale_column)) * *undo_on_own_axes(row);
        std::ranges::copy(to_floats(scale), &row[scale_column]);
    }
}

/// By take, then at rest. A take that leaves the model alone has no samples.
std::vector<Samples> sample_takes(Import& import, const Model& model) {
    std::vector<Samples> all;
    for (const Take& take : import.takes) {
        const Motion motion(model, take);
        import.budget.spend((part_names.size() + motion.reach()) * take.layers.size() * sizeof(double), "animation");
        all.push_back(motion.is_set() ? sample_motion(model, motion, take, import.budget) : Samples());
    }
    const Take rest;
    all.push_back(sample_motion(model, Motion(model, rest), rest, import.budget));
    return all;
}

/// Sets one part of the newest node's transform, and adds its tracks.
template <std::size_t Width>
void drive(Scene& scene, std::span<const Samples> samples, std::size_t column, Track::Path path,
           std::array<float, Width> Transform::* part) {
    const auto& rest = scene.nodes.back().local.*part = part_of<Width>(samples.back().row(0), column);
    const int node = static_cast<int>(scene.nodes.size()) - 1;
    for (std::size_t take = 0; take < scene.clips.size(); ++take) {
        if (!samples[take].times.empty()) add_track(scene.clips[take], node, path, samples[take], column, rest);
    }
}

void add_node(Import& import, Model& model) {
    Scene& scene = import.scene;
    const Object& object = *model.object;
    std::vector<Samples> samples = sample_takes(import, model);
    const bool needs_helper = std::ranges::any_of(samples, shears);
    if (!needs_helper) std::ranges::for_each(samples, fold_undo_into_scale);

    scene.nodes.push_back({.name = object.name + "_unscale", .parent = model.parent ? model.parent->node : none});
    drive(scene, samples, translation_column, Track::Path::Translation, &Transform::translation);
    if (needs_helper) {
        drive(scene, samples, undo_column, Track::Path::Scale, &Transform::scale);
        scene.nodes.push_back({.parent = static_cast<int>(scene.nodes.size()) - 1});
    }
    drive(scene, samples, rotation_column, Track::Path::Rotation, &Transform::rotation);
    drive(scene, samples, scale_column, Track::Path::Scale, &Transform::scale);

    model.node = static_cast<int>(scene.nodes.size()) - 1;
    Node& node = scene.nodes.back();
    node.name = object.name;
    node.is_joint = object.type == "LimbNode" || object.type == "Limb" || object.type == "Root";
    node.properties = user_properties(object);
}

} // namespace

void add_nodes(Import& import) {
    for (Model& model : import.models) add_node(import, model);
}

} // namespace smelt::model::fbx

#include "model/validate.hpp"

#include "base/error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::model {
namespace {

bool is_finite(float number) {
    return std::isfinite(number);
}

template <std::ranges::range Items>
bool is_finite(const Items& items) {
    return std::ranges::all_of(items, [](const auto& item) { return is_finite(item); });
}

/// Checks one named part of a scene.
struct Check {
    std::string_view kind;
    std::string_view name;

    void that(bool holds, std::string_view problem) const {
        if (!holds) throw Error(fmt::format("{} '{}' {}", kind, name, problem));
    }

    void finite(const auto& numbers, std::string_view what) const {
        if (!is_finite(numbers)) that(false, fmt::format("has a {} that is NaN or infinite", what));
    }

    void index(std::int64_t position, std::size_t count, std::string_view what) const {
        if (position >= 0 && static_cast<std::size_t>(position) < count) return;
        that(false, fmt::format("has a {} index out of range: {}, with {} to choose from", what, position, count));
    }

    void optional_index(int position, std::size_t count, std::string_view what) const {
        if (position != none) index(position, count, what);
    }

    void attribute(const auto& items, std::size_t count, std::string_view what) const {
        if (!items.empty() && items.size() != count) {
            that(false, fmt::format("has {} {}s where {} belong", items.size(), what, count));
        }
        finite(items, what);
    }
};

void check_morph(const Check& check, const Morph& morph, std::size_t vertex_count) {
    check.that(morph.positions.size() == morph.vertices.size(), "has a morph target whose lists differ in length");
    check.finite(morph.positions, "morph offset");
    check.attribute(morph.normals, morph.vertices.size(), "morph normal");
    check.that(std::ranges::adjacent_find(morph.vertices, std::greater_equal()) == morph.vertices.end(),
               "has a morph target whose vertices are out of order");
    if (!morph.vertices.empty()) check.index(morph.vertices.back(), vertex_count, "morph vertex");
}

void check_subset(const Check& check, const Subset& subset, const Mesh& mesh, const Scene& scene) {
    const std::size_t count = subset.positions.size();
    check.that(count <= most_vertices, fmt::format("has more than {} vertices", most_vertices));
    check.that(subset.uv_sets.size() <= most_uv_sets, fmt::format("has more than {} UV sets", most_uv_sets));
    check.that(subset.color_sets.size() <= most_color_sets,
               fmt::format("has more than {} colour sets", most_color_sets));
    check.that(subset.indices.size() % 3 == 0, "has indices that aren't whole triangles");
    if (!subset.indices.empty()) check.index(std::ranges::max(subset.indices), count, "vertex");
    check.optional_index(subset.material, scene.materials.size(), "material");
    check.finite(subset.positions, "position");
    check.attribute(subset.normals, count, "normal");
    check.attribute(subset.tangents, count, "tangent");
    for (const auto& set : subset.uv_sets) check.attribute(set, count, "texture coordinate");
    for (const auto& set : subset.color_sets) check.attribute(set, count, "colour");

    const std::size_t slots = count * static_cast<std::size_t>(subset.influences);
    check.that(subset.influences >= 0 && subset.joints.size() == slots && subset.weights.size() == slots,
               "has joints and weights that don't match its vertices");
    check.finite(subset.weights, "weight");
    check.that(subset.morphs.size() == mesh.targets.size(), "has parts with different numbers of morph targets");
    for (const Morph& morph : subset.morphs) check_morph(check, morph, count);
}

void check_binding(const Check& check, const Mesh& mesh, const Skin& skin) {
    for (const Subset& subset : mesh.subsets) {
        check.that(subset.influences > 0 || subset.positions.empty(), "has a skin, but its mesh has no weights");
        for (std::size_t i = 0; i < subset.joints.size(); ++i) {
            if (subset.weights[i] != 0) check.index(subset.joints[i], skin.joints.size(), "joint");
        }
    }
}

void check_node(const Scene& scene, std::size_t position) {
    const Node& node = scene.nodes[position];
    const Check check{"node", node.name};
    check.optional_index(node.parent, scene.nodes.size(), "parent");
    check.that(node.parent < static_cast<int>(position), "is in a cycle: it comes before its parent");
    check.finite(node.local.translation, "translation");
    check.finite(node.local.rotation, "rotation");
    check.finite(node.local.scale, "scale");
    check.optional_index(node.mesh, scene.meshes.size(), "mesh");
    check.optional_index(node.skin, scene.skins.size(), "skin");
    check.optional_index(node.light, scene.lights.size(), "light");
    check.optional_index(node.camera, scene.cameras.size(), "camera");
    for (const auto& property : node.properties) check.finite(property.second.numbers, "property");
    if (node.detail) {
        check.index(node.detail->level, scene.nodes.size(), "level of detail");
        check.finite(std::array{node.detail->nearest, node.detail->farthest}, "distance");
    }
    if (node.mesh != none && node.skin != none) check_binding(check, scene.meshes[node.mesh], scene.skins[node.skin]);
}

void check_skin(const Scene& scene, std::size_t position) {
    const Skin& skin = scene.skins[position];
    const std::string name = std::to_string(position);
    const Check check{"skin", name};
    check.that(!skin.joints.empty() && skin.joints.size() <= most_joints,
               fmt::format("must have from 1 to {} joints", most_joints));
    check.that(skin.inverse_binds.size() == skin.joints.size(), "doesn't have a bind matrix for each joint");
    check.finite(skin.inverse_binds, "bind matrix");
    for (const int joint : skin.joints) check.index(joint, scene.nodes.size(), "joint");
}

void check_track(const Check& check, const Track& track, const Scene& scene) {
    check.index(track.node, scene.nodes.size(), "node");
    check.finite(track.times, "time");
    check.finite(track.values, "key");
    check.that(!track.times.empty() && std::ranges::is_sorted(track.times), "has a track whose times don't ascend");
    const int mesh = scene.nodes[track.node].mesh;
    const std::size_t targets = mesh == none ? 0 : scene.meshes[mesh].targets.size();
    const std::size_t width = track.path == Track::Path::Weights    ? targets
                              : track.path == Track::Path::Rotation ? 4
                                                                    : 3;
    check.that(width > 0 && track.values.size() == track.times.size() * track.values_per_key() * width,
               "has a track whose keys don't match its times");
}

void check_material(const Scene& scene, const Material& material) {
    const Check check{"material", material.name};
    check.finite(material.body.alpha_cutoff, "cutoff");
    for (const auto& parameter : material.body.parameters) check.finite(parameter.second.numbers, "factor");
    for (const auto& [name, slot] : material.body.textures) {
        check.that(std::ranges::count(scene.images, slot.texture.name, &Image::name) == 1,
                   "names no image of the file");
        check.finite(std::array{slot.scale, slot.offset, Vec2{slot.rotation}}, "texture transform");
    }
}

} // namespace

void validate(const Scene& scene) {
    if (scene.nodes.size() > most_nodes) throw Error(fmt::format("the model has more than {} nodes", most_nodes));
    for (const Mesh& mesh : scene.meshes) {
        const Check check{"mesh", mesh.name};
        for (const Subset& subset : mesh.subsets) check_subset(check, subset, mesh, scene);
        for (const MorphTarget& target : mesh.targets) check.finite(target.default_weight, "morph weight");
    }
    for (std::size_t i = 0; i < scene.skins.size(); ++i) check_skin(scene, i);
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) check_node(scene, i);
    for (const Material& material : scene.materials) check_material(scene, material);
    for (const Node& node : scene.nodes) {
        const Check check{"node", node.name};
        const Light light = node.light == none ? Light() : scene.lights[node.light];
        const Camera camera = node.camera == none ? Camera() : scene.cameras[node.camera];
        check.finite(
            std::array{light.color, Vec3{light.intensity, light.range}, Vec3{light.inner_angle, light.outer_angle}},
            "light");
        check.finite(std::array{camera.height, camera.aspect, camera.near_plane, camera.far_plane}, "camera");
    }
    for (const Clip& clip : scene.clips) {
        const Check check{"clip", clip.name};
        check.that(std::isfinite(clip.start + clip.duration + clip.rate) && clip.duration >= 0, "has no proper length");
        for (const Track& track : clip.tracks) check_track(check, track, scene);
    }
}

} // namespace smelt::model

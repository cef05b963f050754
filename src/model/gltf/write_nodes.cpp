#include "model/gltf/writing.hpp"

#include <cmath>

namespace smelt::model::gltf {
namespace {

/// Stand-ins where glTF allows neither zero nor "no limit".
constexpr float tiny = 1e-6F;
constexpr float distant = 1e6F;

/// The largest floats below a quarter and a half turn.
constexpr float widest_cone = 1.5707962F;
constexpr float widest_view = 3.1415925F;

Json write_light(const Light& light) {
    // Colours end at one, so the intensity takes the rest.
    const float excess = std::max(std::ranges::max(light.color), 1.0F);
    Vec3 color = light.color;
    for (float& channel : color) channel = std::max(channel / excess, 0.0F);
    Json written{{"type", light_kinds.at(static_cast<std::size_t>(light.kind))},
                 {"color", color},
                 {"intensity", std::max(double{light.intensity} * excess, 0.0)}};
    if (light.range > 0) written["range"] = light.range;
    if (light.kind == Light::Kind::Spot) {
        const float outer = std::clamp(light.outer_angle, tiny, widest_cone);
        written["spot"] = {{"innerConeAngle", std::clamp(light.inner_angle, 0.0F, std::nextafter(outer, 0.0F))},
                           {"outerConeAngle", outer}};
    }
    return written;
}

Json write_camera(const Camera& camera) {
    const float near = std::max(camera.near_plane, camera.orthographic ? 0 : tiny);
    const bool has_far = camera.far_plane > near;
    if (!camera.orthographic) {
        Json lens{{"yfov", std::clamp(camera.height, tiny, widest_view)}, {"znear", near}};
        if (camera.aspect > 0) lens["aspectRatio"] = camera.aspect;
        if (has_far) lens["zfar"] = camera.far_plane;
        return {{"type", "perspective"}, {"perspective", std::move(lens)}};
    }
    const double half_height = std::max(camera.height / 2, tiny);
    Json written{{"type", "orthographic"},
                 {"orthographic",
                  {{"xmag", half_height * (camera.aspect > 0 ? camera.aspect : 1)},
                   {"ymag", half_height},
                   {"znear", near},
                   {"zfar", has_far ? camera.far_plane : 2.0 * near + distant}}}};
    if (camera.aspect <= 0) notes_on(written)["aspect"] = 0;
    if (!has_far) notes_on(written)["far"] = 0;
    return written;
}

void write_transform(Transform local, Json& node) {
    const Transform rest;
    make_unit(local.rotation, rest.rotation);
    for (float& number : local.rotation) number = std::clamp(number, -1.0F, 1.0F);
    if (local.translation != rest.translation) node["translation"] = local.translation;
    if (local.rotation != rest.rotation) node["rotation"] = local.rotation;
    if (local.scale != rest.scale) node["scale"] = local.scale;
}

Json write_node(const Node& node, bool is_in_skin, const std::vector<int>& meshes, Output& output) {
    Json written{{"name", node.name}};
    write_transform(node.local, written);
    if (node.mesh != none && meshes[node.mesh] != none) {
        written["mesh"] = meshes[node.mesh];
        if (node.skin != none) written["skin"] = node.skin;
    }
    if (node.camera != none) written["camera"] = node.camera;
    if (node.light != none) output.extend(written, "KHR_lights_punctual")["light"] = node.light;
    write_properties(node.properties, written);
    if (node.is_joint != is_in_skin) notes_on(written)["joint"] = node.is_joint;
    if (const auto& detail = node.detail) {
        notes_on(written)["detail"] = {
            {"level", detail->level}, {"nearest", detail->nearest}, {"farthest", detail->farthest}};
    }
    return written;
}

/// A node that only satisfies a rule of glTF's, and that Smelt reads as its parent.
int add_filler(const std::string& name, Output& output) {
    Json node{{"name", name}};
    notes_on(node)["filler"] = true;
    return output.add("nodes", std::move(node));
}

void write_skin(Skin skin, const Scene& scene, Output& output) {
    std::set<int> listed;
    for (int& joint : skin.joints) {
        if (listed.insert(joint).second) continue;
        // A skin may list a node only once.
        const int twin = add_filler(scene.nodes[joint].name + "_again", output);
        output.root["nodes"][std::exchange(joint, twin)]["children"].push_back(twin);
    }
    for (Mat4& matrix : skin.inverse_binds) {
        matrix[3] = matrix[7] = matrix[11] = 0;
        matrix[15] = 1;
    }
    output.add("skins", {{"joints", skin.joints},
                         {"inverseBindMatrices", output.add_vectors(skin.inverse_binds, Target::None)}});
}

/// By parent, which may be `none`, and then by level.
using LodGroups = std::map<int, std::map<int, std::vector<int>>>;

LodGroups lod_groups_of(const Scene& scene) {
    LodGroups groups;
    for (int i = 0; i < std::ssize(scene.nodes); ++i) {
        if (const Node& node = scene.nodes[i]; node.detail) groups[node.parent][node.detail->level].push_back(i);
    }
    return groups;
}

/// By node: whether it stays out of glTF's scene, as part of a coarser level. Joints can't, nor what they hang from.
std::vector<bool> hidden_nodes(const Scene& scene, const LodGroups& groups, std::vector<bool> holds_joint) {
    for (std::size_t i = scene.nodes.size(); i-- > 0;) {
        if (holds_joint[i] && scene.nodes[i].parent != none) holds_joint[scene.nodes[i].parent] = true;
    }
    std::vector<bool> coarse(scene.nodes.size()), hidden(scene.nodes.size());
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        const Node& node = scene.nodes[i];
        coarse[i] = (node.parent != none && coarse[node.parent]) ||
                    (node.detail && node.detail->level > groups.at(node.parent).begin()->first);
        hidden[i] = coarse[i] && !holds_joint[i];
    }
    return hidden;
}

/// MSFT_lod can tell other programs about a group with one node at each level.
void announce_levels(const std::map<int, std::vector<int>>& levels, const std::vector<bool>& hidden, Output& output) {
    std::vector<int> coarser;
    const int finest = levels.begin()->second.front();
    for (const auto& [level, nodes] : levels) {
        if (nodes.size() != 1 || hidden[nodes.front()] == (nodes.front() == finest)) return;
        if (nodes.front() != finest) coarser.push_back(nodes.front());
    }
    if (!coarser.empty()) output.extend(output.root["nodes"][finest], "MSFT_lod")["ids"] = coarser;
}

/// Returns the roots of what is shown.
std::vector<int> link_nodes(const Scene& scene, const std::vector<bool>& in_skin, Output& output) {
    const LodGroups groups = lod_groups_of(scene);
    const std::vector<bool> hidden = hidden_nodes(scene, groups, in_skin);
    for (const auto& group : groups) announce_levels(group.second, hidden, output);
    std::vector<int> roots;
    for (int i = 0; i < std::ssize(scene.nodes); ++i) {
        const int parent = scene.nodes[i].parent;
        if (parent == none) {
            if (!hidden[i]) roots.push_back(i);
        } else if (hidden[i] && !hidden[parent]) {
            notes_on(output.root["nodes"][i])["parent"] = parent;
        } else {
            output.root["nodes"][parent]["children"].push_back(i);
        }
    }
    return roots;
}

bool every_skin_has_one_root(const Scene& scene) {
    std::vector<int> roots;
    roots.reserve(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        roots.push_back(node.parent == none ? static_cast<int>(roots.size()) : roots[node.parent]);
    }
    return std::ranges::all_of(scene.skins, [&](const Skin& skin) {
        return std::ranges::all_of(skin.joints, [&](int joint) { return roots[joint] == roots[skin.joints.front()]; });
    });
}

} // namespace

void write_nodes(const Scene& scene, const std::vector<int>& meshes, Output& output) {
    for (const Light& light : scene.lights) {
        output.extend(output.root, "KHR_lights_punctual")["lights"].push_back(write_light(light));
    }
    for (const Camera& camera : scene.cameras) output.add("cameras", write_camera(camera));
    std::vector<bool> in_skin(scene.nodes.size());
    for (const Skin& skin : scene.skins) {
        for (const int joint : skin.joints) in_skin[joint] = true;
    }
    for (std::size_t i = 0; i < scene.nodes.size(); ++i) {
        output.add("nodes", write_node(scene.nodes[i], in_skin[i], meshes, output));
    }
    std::vector<int> roots = link_nodes(scene, in_skin, output);
    for (const Skin& skin : scene.skins) write_skin(skin, scene, output);
    if (!every_skin_has_one_root(scene)) {
        const int root = add_filler("root", output);
        output.root["nodes"][root]["children"] = std::exchange(roots, {root});
    }
    output.root["scene"] = output.add("scenes", roots.empty() ? Json::object() : Json{{"nodes", roots}});
}

} // namespace smelt::model::gltf

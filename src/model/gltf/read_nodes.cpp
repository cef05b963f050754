#include "base/error.hpp"
#include "model/gltf/reading.hpp"
#include "model/math.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::gltf {
namespace {

template <std::size_t N>
std::array<float, N> floats_or(const std::vector<double>& numbers, std::array<float, N> fallback) {
    if (numbers.size() == N) std::ranges::copy(numbers, fallback.begin());
    return fallback;
}

Transform read_transform(const tinygltf::Node& node, const ImportHost& host) {
    if (node.matrix.empty()) {
        const Transform rest;
        return {floats_or(node.translation, rest.translation), floats_or(node.rotation, rest.rotation),
                floats_or(node.scale, rest.scale)};
    }
    const glm::dmat4 matrix = to_matrix(floats_or(node.matrix, Mat4{}));
    if (!is_free_of_shear(matrix)) host.warn(fmt::format("the shear of node '{}' is left out", node.name));
    return decompose(matrix);
}

Light read_light(const tinygltf::Light& source, const Field& field) {
    return {.kind = static_cast<Light::Kind>(field["type"].choice(light_kinds)),
            .color = floats_or(source.color, Light().color),
            .intensity = static_cast<float>(source.intensity),
            .range = static_cast<float>(source.range),
            .inner_angle = static_cast<float>(source.spot.innerConeAngle),
            .outer_angle = static_cast<float>(source.spot.outerConeAngle)};
}

Camera read_camera(const tinygltf::Camera& source, const Field& notes) {
    if (source.type == "perspective") {
        const tinygltf::PerspectiveCamera& lens = source.perspective;
        return {false, static_cast<float>(lens.yfov), static_cast<float>(lens.aspectRatio),
                static_cast<float>(lens.znear), static_cast<float>(lens.zfar)};
    }
    const tinygltf::OrthographicCamera& box = source.orthographic;
    const double aspect = notes["aspect"].number(box.ymag == 0 ? 0 : std::abs(box.xmag / box.ymag));
    return {true, static_cast<float>(2 * std::abs(box.ymag)), static_cast<float>(aspect), static_cast<float>(box.znear),
            static_cast<float>(notes["far"].number(box.zfar))};
}

void read_lights_and_cameras(const Document& document, Scene& scene) {
    const Field lights = document.root["extensions/KHR_lights_punctual/lights"];
    for (const tinygltf::Light& light : document.model.lights) {
        scene.lights.push_back(read_light(light, lights.item(scene.lights.size())));
    }
    for (const tinygltf::Camera& camera : document.model.cameras) {
        const Field notes = document.notes(document.root["cameras"].item(scene.cameras.size()));
        scene.cameras.push_back(read_camera(camera, notes));
    }
}

/// Returns each mesh's place in the scene. Those that only other scenes draw have none.
std::vector<int> read_meshes(Input& input, const Hierarchy& hierarchy, Scene& scene) {
    const tinygltf::Model& model = input.document.model;
    std::vector<bool> drawn_here(model.meshes.size()), drawn_elsewhere(model.meshes.size());
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        const int mesh = model.nodes[node].mesh;
        if (mesh != none) (hierarchy.placed[node] == none ? drawn_elsewhere : drawn_here)[mesh] = true;
    }
    std::vector<int> places(model.meshes.size(), none);
    for (int mesh = 0; mesh < std::ssize(places); ++mesh) {
        if (drawn_elsewhere[mesh] && !drawn_here[mesh]) continue;
        places[mesh] = static_cast<int>(scene.meshes.size());
        scene.meshes.push_back(read_mesh(input, mesh));
    }
    return places;
}

/// Likewise.
std::vector<int> read_skins(Input& input, const Hierarchy& hierarchy, Scene& scene) {
    std::vector<int> places;
    for (const tinygltf::Skin& source : input.document.model.skins) {
        Skin skin;
        for (const int joint : source.joints) skin.joints.push_back(hierarchy.placed[joint]);
        const bool is_whole = std::ranges::count(skin.joints, none) == 0;
        places.push_back(is_whole ? static_cast<int>(scene.skins.size()) : none);
        if (!is_whole) continue;

        if (source.inverseBindMatrices != none) {
            const Accessor& matrices = input.accessor(source.inverseBindMatrices);
            if (matrices.count() < skin.joints.size())
                matrices.fail("has fewer bind matrices than its skin has joints");
            skin.inverse_binds = matrices.vectors<16>();
        }
        skin.inverse_binds.resize(skin.joints.size(), to_floats(glm::dmat4(1)));
        for (const int joint : skin.joints) scene.nodes[joint].is_joint = true;
        scene.skins.push_back(std::move(skin));
    }
    return places;
}

Properties properties_of(Input& input, const Field& node, int mesh) {
    Properties properties = read_properties(node["extras"]);
    if (mesh == none) return properties;
    Properties of_mesh = read_properties(input.document.root["meshes"].item(mesh)["extras"]);
    of_mesh.erase("targetNames");
    for (const auto& [name, value] : of_mesh) {
        input.buffers.spend(sizeof value + name.size() + value.text.size() + value.numbers.size() * sizeof(float));
    }
    properties.merge(of_mesh);
    return properties;
}

/// glTF lets each instance have morph weights of its own. A scene has one set for a mesh: its first instance's.
void take_morph_weights(const Input& input, const tinygltf::Node& node, bool is_first, Mesh& mesh) {
    const std::vector<double>& weights =
        node.weights.empty() ? input.document.model.meshes[node.mesh].weights : node.weights;
    for (std::size_t i = 0; i < mesh.targets.size(); ++i) {
        const auto weight = static_cast<float>(i < weights.size() ? weights[i] : 0);
        if (is_first) mesh.targets[i].default_weight = weight;
        if (mesh.targets[i].default_weight != weight) {
            return input.host.warn(
                fmt::format("node '{}' takes the morph weights of its mesh's first node", node.name));
        }
    }
}

void drop_idle_skin(const Input& input, Node& node, const Scene& scene) {
    if (node.skin == none) return;
    if (node.mesh == none) {
        node.skin = none;
    } else if (std::ranges::none_of(scene.meshes[node.mesh].subsets, &Subset::influences)) {
        input.host.warn(fmt::format("the skin of node '{}' is left out, since its mesh has no weights", node.name));
        node.skin = none;
    }
}

/// EXT_mesh_gpu_instancing: hands a node's mesh to a new child for each instance.
std::vector<int> add_instances(Input& input, const Field& attributes, int holder, Scene& scene) {
    std::map<std::string, const Accessor*> lists;
    for (const auto& [name, index] : attributes.members()) {
        lists[name] = &input.accessor(index.index(input.document.model.accessors.size()));
    }
    if (lists.empty()) return {holder};
    const std::size_t count = lists.begin()->second->count();
    if (scene.nodes.size() + count > most_nodes) attributes.fail(fmt::format("make more than {} nodes", most_nodes));
    input.buffers.spend(count * (sizeof(Node) + scene.nodes[holder].name.size()));
    const auto read = [&]<std::size_t N>(const char* name, const std::array<float, N>& fallback) {
        return lists.contains(name) ? lists[name]->expect_count(count).vectors<N>() : std::vector(count, fallback);
    };
    const Transform rest;
    const auto translations = read("TRANSLATION", rest.translation), scales = read("SCALE", rest.scale);
    const auto rotations = read("ROTATION", rest.rotation);

    std::vector<int> instances;
    for (std::size_t i = 0; i < count; ++i) {
        const Node& parent = scene.nodes[holder];
        instances.push_back(static_cast<int>(scene.nodes.size()));
        scene.nodes.push_back(
            {.name = parent.name.empty() ? "" : fmt::format("{}_{}", parent.name, i + 1),
             .parent = holder,
             .local = {translations[i], to_floats(glm::normalize(to_rotation(rotations[i]))), scales[i]},
             .mesh = parent.mesh,
             .skin = parent.skin});
    }
    scene.nodes[holder].mesh = scene.nodes[holder].skin = none;
    return instances;
}

/// A file without nodes is a library of meshes, which would otherwise give nothing.
void show_loose_meshes(Scene& scene) {
    for (int mesh = 0; mesh < std::ssize(scene.meshes); ++mesh) {
        scene.nodes.push_back({.name = scene.meshes[mesh].name, .mesh = mesh});
    }
}

} // namespace

Instances read_nodes(Input& input, const Hierarchy& hierarchy, Scene& scene) {
    const Document& document = input.document;
    for (const Placement& placement : hierarchy.placements) {
        scene.nodes.push_back({.name = "lod_group", .parent = placement.parent, .detail = placement.detail});
    }
    read_lights_and_cameras(document, scene);
    const std::vector<int> meshes = read_meshes(input, hierarchy, scene), skins = read_skins(input, hierarchy, scene);

    Instances instances(document.model.nodes.size());
    std::vector<bool> drawn(scene.meshes.size());
    for (int place = 0; place < std::ssize(hierarchy.placements); ++place) {
        const int index = hierarchy.placements[place].source;
        if (index == none) continue;
        const tinygltf::Node& source = document.model.nodes[index];
        const Field field = document.root["nodes"].item(index);
        Node& node = scene.nodes[place];
        node.name = source.name;
        node.local = read_transform(source, input.host);
        node.is_joint = document.notes(field)["joint"].flag(node.is_joint);
        node.mesh = source.mesh == none ? none : meshes[source.mesh];
        node.skin = source.skin == none ? none : skins[source.skin];
        node.light = field["extensions/KHR_lights_punctual/light"].index(scene.lights.size());
        node.camera = source.camera;
        node.properties = properties_of(input, field, source.mesh);
        drop_idle_skin(input, node, scene);
        if (node.mesh == none) continue;
        take_morph_weights(input, source, !drawn[node.mesh], scene.meshes[node.mesh]);
        drawn[node.mesh] = true;
        instances[index] = add_instances(input, field["extensions/EXT_mesh_gpu_instancing/attributes"], place, scene);
    }
    if (scene.nodes.empty() && !document.is_from_smelt) show_loose_meshes(scene);
    return instances;
}

} // namespace smelt::model::gltf

#include "base/paths.hpp"
#include "compilers/model.hpp"
#include "compilers/shortest.hpp"
#include "model/names.hpp"
#include "model/pose.hpp"
#include "model/read/read.hpp"
#include "model/skeleton.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <nlohmann/json.hpp>

#include <deque>

namespace smelt::compilers {
namespace {

using Json = nlohmann::ordered_json;
using model::none;

Json describe(const std::string& name, int parent, const model::Transform& transform) {
    return {{"name", name},
            {"parent", parent},
            {"translation", shortest(transform.translation)},
            {"rotation", shortest(transform.rotation)},
            {"scale", shortest(transform.scale)}};
}

Json describe_joints(const model::Skeleton& skeleton) {
    Json joints = Json::array();
    for (const model::Joint& joint : skeleton.joints) joints.push_back(describe(joint.name, joint.parent, joint.bind));
    return joints;
}

Json describe(const model::Scene& scene, const model::Node& node) {
    Json json = describe(node.name, node.parent, node.local);
    if (node.mesh != none) json["mesh"] = scene.meshes[node.mesh].name;
    if (node.skin != none) json["skin"] = node.skin;
    if (node.light != none) json["light"] = node.light;
    if (node.camera != none) json["camera"] = node.camera;
    if (node.detail) json["lod"] = node.detail->level;
    for (const auto& [name, value] : node.properties) {
        json["properties"][name] = value.numbers.empty() ? Json(value.text) : Json(shortest(value.numbers));
    }
    return json;
}

Json describe(const model::Scene& scene, const model::Mesh& mesh) {
    Json json{{"name", mesh.name}, {"subsets", Json::array()}};
    for (const model::Subset& subset : mesh.subsets) {
        json["subsets"].push_back({{"material", subset.material == none ? "" : scene.materials[subset.material].name},
                                   {"triangles", subset.indices.size() / 3},
                                   {"vertices", subset.positions.size()},
                                   {"uv_sets", subset.uv_sets.size()},
                                   {"color_sets", subset.color_sets.size()}});
    }
    for (const model::MorphTarget& target : mesh.targets) json["morph_targets"].push_back(target.name);
    return json;
}

/// Of what is drawn at the finest level, in the rest pose.
Json describe_totals(const model::Scene& scene) {
    const model::Pose pose = rest_pose(scene);
    const auto worlds = world_matrices(scene, pose);
    std::vector<int> levels(scene.nodes.size());
    std::size_t triangles = 0, vertices = 0;
    glm::dvec3 least(HUGE_VAL), most(-HUGE_VAL);
    for (int i = 0; i < std::ssize(scene.nodes); ++i) {
        const model::Node& node = scene.nodes[i];
        levels[i] = node.detail ? node.detail->level : node.parent == none ? 0 : levels[node.parent];
        if (node.mesh == none || levels[i] > 0) continue;
        for (const model::Subset& subset : scene.meshes[node.mesh].subsets) triangles += subset.indices.size() / 3;
        for (const model::Vec3& position : posed_positions(scene, i, pose, worlds)) {
            least = glm::min(least, model::to_vector(position));
            most = glm::max(most, model::to_vector(position));
            ++vertices;
        }
    }
    Json json{{"kind", "model"}, {"triangles", triangles}, {"vertices", vertices}};
    if (vertices > 0)
        json["bounds"] = {{"min", shortest(model::to_floats(least))}, {"max", shortest(model::to_floats(most))}};
    return json;
}

Json describe(const model::Scene& scene) {
    Json json = describe_totals(scene);
    for (const char* list : {"nodes", "meshes", "materials", "images", "clips"}) json[list] = Json::array();
    for (const model::Node& node : scene.nodes) json["nodes"].push_back(describe(scene, node));
    for (const model::Mesh& mesh : scene.meshes) json["meshes"].push_back(describe(scene, mesh));
    for (const auto& [name, body] : scene.materials) {
        Json& material = json["materials"].emplace_back(Json{{"name", name}});
        for (const auto& [slot, use] : body.textures) material[slot] = use.texture.name;
    }
    for (const model::Image& image : scene.images) {
        json["images"].push_back(
            {{"name", image.name}, {"paths", image.paths}, {"embedded_bytes", image.embedded.size()}});
    }
    for (const model::Clip& clip : scene.clips) {
        json["clips"].push_back({{"name", clip.name},
                                 {"start", clip.start},
                                 {"duration", clip.duration},
                                 {"rate", clip.rate},
                                 {"tracks", clip.tracks.size()}});
    }
    json["joints"] = describe_joints(make_skeleton(scene, choose_joints(scene)));
    return json;
}

} // namespace

std::optional<Json> describe_model(const std::string& path, ByteView file) {
    if (model::is_skeleton(file)) {
        const model::Skeleton skeleton = model::read_skeleton(file);
        Json json{{"kind", "skeleton"}, {"joints", describe_joints(skeleton)}};
        if (!skeleton.aliases.empty()) json["aliases"] = skeleton.aliases;
        return json;
    }
    if (!model::find_importer(file, extension_of(path))) return std::nullopt;
    std::deque<Bytes> neighbours;
    const auto read = [&](const std::string& name) -> std::optional<ByteView> {
        const auto found = os::find_file("", normal_path(join_path(folder_of(path), name)));
        return found ? std::optional<ByteView>(neighbours.emplace_back(os::read_file(*found))) : std::nullopt;
    };
    model::Scene scene = model::read_model(file, extension_of(path), {read});
    tidy_names(scene);
    return describe(scene);
}

} // namespace smelt::compilers

#include "compilers/mesh_dump.hpp"

#include "compilers/shortest.hpp"
#include "model/mesh/read.hpp"
#include "model/mesh/vertex_format.hpp"

#include <nlohmann/json.hpp>

#include <cfloat>

namespace smelt::compilers {
namespace {

using Json = nlohmann::ordered_json;
using model::MeshProduct;
using model::none;

Json describe(const SmeltBounds& bounds) {
    return {{"min", shortest(bounds.min)}, {"max", shortest(bounds.max)}};
}

/// One level of detail, summed over nodes.
struct LevelTotals {
    std::uint64_t triangles = 0;
    std::uint64_t meshlets = 0;
    float farthest = 0;
    float error = 0;

    void add_draws(const MeshProduct::Lod& lod) {
        for (const SmeltDraw& draw : lod.draws) {
            triangles += draw.indices.count / 3;
            meshlets += draw.meshlets.count;
        }
        error = std::max(error, lod.stored.error);
    }

    Json describe() const {
        Json json{{"triangles", triangles},
                  {"range", farthest == FLT_MAX ? 0 : shortest(farthest)},
                  {"error", shortest(error)}};
        if (meshlets > 0) json["meshlets"] = meshlets;
        return json;
    }
};

/// The model's levels. A node or a LOD group that has fewer goes on with its coarsest, and has no say in their range.
std::vector<LevelTotals> sum_levels(const MeshProduct& product) {
    const auto group_of = [&](int node) {
        const int origin = product.nodes[node].stored.lod_origin;
        return std::pair(origin, origin == node);
    };
    std::map<std::pair<int, bool>, std::uint32_t> coarsest;
    std::map<std::uint32_t, LevelTotals> levels{{0, {}}};
    for (int node = 0; node < std::ssize(product.nodes); ++node) {
        for (const auto& lod : product.nodes[node].lods) {
            coarsest[group_of(node)] = std::max(coarsest[group_of(node)], lod.stored.level);
            levels[lod.stored.level];
        }
    }
    std::vector<LevelTotals> all;
    for (auto& [level, totals] : levels) {
        for (int node = 0; node < std::ssize(product.nodes); ++node) {
            for (const auto& lod : product.nodes[node].lods) {
                const std::uint32_t last = coarsest[group_of(node)];
                if (lod.stored.level != std::min(level, last)) continue;
                totals.add_draws(lod);
                if (level < last || last == levels.rbegin()->first)
                    totals.farthest = std::max(totals.farthest, lod.stored.farthest);
            }
        }
        all.push_back(totals);
    }
    return all;
}

Json describe_lods(const MeshProduct::Node& node) {
    Json lods = Json::array();
    for (const auto& lod : node.lods) {
        LevelTotals totals{.farthest = lod.stored.farthest};
        totals.add_draws(lod);
        lods.push_back({{"level", lod.stored.level}, {"nearest", shortest(lod.stored.nearest)}});
        lods.back().update(totals.describe());
    }
    return lods;
}

Json describe(const model::Node& node, const MeshProduct::Node& stored) {
    Json json{{"name", node.name},
              {"parent", node.parent},
              {"translation", shortest(node.local.translation)},
              {"rotation", shortest(node.local.rotation)},
              {"scale", shortest(node.local.scale)}};
    for (const auto& [key, index] : {std::pair("joint", stored.stored.joint),
                                     {"mesh", node.mesh},
                                     {"skin", node.skin},
                                     {"light", node.light},
                                     {"camera", node.camera}}) {
        if (index != none) json[key] = index;
    }
    if (stored.stored.flags & SMELT_NODE_COLLISION) json["collision"] = true;
    if (!stored.lods.empty()) json["lods"] = describe_lods(stored);
    for (const auto& [name, value] : node.properties) {
        json["properties"][name] = value.numbers.empty()       ? Json(value.text)
                                   : value.numbers.size() == 1 ? Json(shortest(value.numbers.front()))
                                                               : Json(shortest(value.numbers));
    }
    return json;
}

Json describe(const model::Subset& subset, const MeshProduct::Subset& layout, const model::Scene& scene) {
    Json attributes = Json::object();
    for (const SmeltAttribute& attribute : layout.attributes) {
        const std::string_view name = model::semantic_names.at(attribute.semantic);
        attributes[attribute.semantic < SMELT_UV ? std::string(name) : fmt::format("{}{}", name, attribute.set)] =
            model::vertex_formats.at(attribute.format).name;
    }
    return {{"material", subset.material == none ? Json() : Json(scene.materials[subset.material].name)},
            {"triangles", subset.indices.size() / 3},
            {"vertices", subset.positions.size()},
            {"bounds", describe(layout.stored.bounds)},
            {"attributes", attributes},
            {"vertex_size", layout.stored.vertex_size},
            {"index_size", layout.stored.index_size}};
}

Json describe(const model::Mesh& mesh, std::span<const MeshProduct::Subset> layouts, const model::Scene& scene) {
    Json json{{"name", mesh.name}, {"subsets", Json::array()}};
    for (std::size_t i = 0; i < layouts.size(); ++i)
        json["subsets"].push_back(describe(mesh.subsets[i], layouts[i], scene));
    for (const model::MorphTarget& target : mesh.targets) {
        json["targets"].push_back({{"name", target.name}, {"weight", shortest(target.default_weight)}});
    }
    return json;
}

Json describe(const model::Skin& skin, const model::NodeJoints& joints) {
    Json palette = Json::array();
    for (const int node : skin.joints) palette.push_back(joints[node]);
    return {{"joints", palette}};
}

Json describe(const model::Light& light) {
    constexpr std::array kinds{"directional", "point", "spot"};
    Json json{{"kind", kinds.at(static_cast<std::size_t>(light.kind))},
              {"color", shortest(light.color)},
              {"intensity", shortest(light.intensity)},
              {"range", shortest(light.range)}};
    if (light.kind == model::Light::Kind::Spot) {
        json.update({{"inner_angle", shortest(light.inner_angle)}, {"outer_angle", shortest(light.outer_angle)}});
    }
    return json;
}

Json describe(const model::Camera& camera) {
    return {{"kind", camera.orthographic ? "orthographic" : "perspective"},
            {"height", shortest(camera.height)},
            {"aspect", shortest(camera.aspect)},
            {"near", shortest(camera.near_plane)},
            {"far", shortest(camera.far_plane)}};
}

Json describe_buffers(const SmeltMesh& root) {
    const auto sizes = [](const SmeltBuffer& buffer) {
        return Json{{"size", buffer.size}, {"stored", buffer.bytes.count}};
    };
    return {{"vertices", sizes(root.vertices)},
            {"indices", sizes(root.indices)},
            {"morphs", sizes(root.morphs)},
            {"meshlets", sizes(root.meshlets)}};
}

/// `describe_item` takes an index.
Json list_of(std::size_t count, const std::function<Json(std::size_t)>& describe_item) {
    Json list = Json::array();
    for (std::size_t i = 0; i < count; ++i) list.push_back(describe_item(i));
    return list;
}

} // namespace

std::optional<Json> describe_mesh(ByteView file) {
    if (!model::is_mesh(file)) return std::nullopt;
    const MeshProduct product = model::read_mesh(file);
    const model::Scene& scene = product.scene;
    const std::vector<LevelTotals> levels = sum_levels(product);
    std::uint64_t vertices = 0;
    for (const model::Mesh& mesh : scene.meshes) {
        for (const model::Subset& subset : mesh.subsets) vertices += subset.positions.size();
    }
    const auto material = [&](std::size_t i) {
        return Json{{"name", scene.materials[i].name}, {"product", product.links.materials[i]}};
    };
    return Json{
        {"kind", "mesh"},
        {"triangles", levels.front().triangles},
        {"vertices", vertices},
        {"bounds", describe(product.root.bounds)},
        {"lods", list_of(levels.size(), [&](auto i) { return levels[i].describe(); })},
        {"skeleton", product.links.skeleton},
        {"nodes", list_of(scene.nodes.size(), [&](auto i) { return describe(scene.nodes[i], product.nodes[i]); })},
        {"materials", list_of(scene.materials.size(), material)},
        {"meshes",
         list_of(scene.meshes.size(), [&](auto i) { return describe(scene.meshes[i], product.subsets[i], scene); })},
        {"skins", list_of(scene.skins.size(), [&](auto i) { return describe(scene.skins[i], product.joints); })},
        {"lights", list_of(scene.lights.size(), [&](auto i) { return describe(scene.lights[i]); })},
        {"cameras", list_of(scene.cameras.size(), [&](auto i) { return describe(scene.cameras[i]); })},
        {"buffers", describe_buffers(product.root)}};
}

} // namespace smelt::compilers

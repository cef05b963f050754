// Models that share a geometry share a mesh, unless they differ in their materials or their geometric transforms.

#include "model/fbx/materials.hpp"
#include "model/fbx/shapes.hpp"
#include "model/fbx/skin.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::fbx {
namespace {

/// The instances that can share a mesh.
struct Variant {
    std::vector<int> materials;
    glm::dmat4 transform;
    std::vector<int> nodes;
};

std::vector<Variant> find_variants(std::span<const Model* const> instances, const Object& object,
                                   const Geometry& geometry, Materials& materials) {
    std::vector<Variant> variants;
    std::map<std::pair<std::vector<int>, Mat4>, std::size_t> positions;
    for (const Model* model : instances) {
        Variant variant{materials.of_instance(*model->object, object, geometry), geometric_transform(*model->object)};
        const auto [entry, is_new] =
            positions.try_emplace({variant.materials, to_floats(variant.transform)}, variants.size());
        if (is_new) variants.push_back(std::move(variant));
        variants[entry->second].nodes.push_back(model->node);
    }
    return variants;
}

std::size_t rough_size(const Mesh& mesh) {
    std::size_t size = 0;
    for (const Subset& subset : mesh.subsets) {
        const std::size_t attributes = 2 + subset.uv_sets.size() + subset.color_sets.size() + subset.influences;
        size += sizeof subset + subset.indices.size() * sizeof(std::uint32_t) +
                subset.positions.size() * attributes * sizeof(Vec3);
        for (const Morph& morph : subset.morphs) size += sizeof morph + morph.vertices.size() * sizeof(Vec4);
    }
    return size;
}

int add_skin(Import& import, Skin skin, int node) {
    import.budget.spend(skin.joints.size() * sizeof(Mat4), "skins");
    if (skin.joints.back() == none) skin.joints.back() = node;
    import.scene.skins.push_back(std::move(skin));
    return static_cast<int>(import.scene.skins.size()) - 1;
}

void add_geometry(Import& import, const Object& object, std::span<const Model* const> instances, Materials& materials) {
    Scene& scene = import.scene;
    Geometry geometry = read_geometry(object, import.host);
    if (geometry.mesh.subsets.empty()) return;
    if (geometry.mesh.name.empty()) geometry.mesh.name = instances.front()->object->name;
    const std::optional<Skin> skin = read_skin(import, object, geometry, instances.front()->node);
    const std::vector<Slider> sliders = read_shapes(object, geometry, import.budget);
    import.budget.spend(instances.size() * geometry.origins.size() * sizeof(int), "instances");
    const std::vector<Variant> variants = find_variants(instances, object, geometry, materials);
    import.budget.spend((variants.size() - 1) * rough_size(geometry.mesh), "copies of a mesh");

    const std::size_t first = scene.meshes.size();
    scene.meshes.insert(scene.meshes.end(), variants.size() - 1, geometry.mesh);
    scene.meshes.push_back(std::move(geometry.mesh));
    for (std::size_t i = 0; i < variants.size(); ++i) {
        Mesh& mesh = scene.meshes[first + i];
        for (std::size_t subset = 0; subset < mesh.subsets.size(); ++subset) {
            mesh.subsets[subset].material = variants[i].materials[subset];
        }
        if (variants[i].transform != glm::dmat4(1)) transform_mesh(mesh, variants[i].transform);
        for (const int node : variants[i].nodes) {
            scene.nodes[node].mesh = static_cast<int>(first + i);
            if (skin) scene.nodes[node].skin = add_skin(import, *skin, node);
            add_weight_tracks(import, sliders, node);
        }
    }
}

bool is_curved_surface(std::string_view type) {
    return type == "NurbsSurface" || type == "TrimNurbsSurface" || type == "Nurbs" || type == "Nurb" || type == "Patch";
}

} // namespace

void add_meshes(Import& import) {
    std::vector<const Object*> geometries;
    std::unordered_map<const Object*, std::vector<const Model*>> instances;
    for (const Model& model : import.models) {
        if (const Object* geometry = model.object->part("Geometry", "Mesh")) {
            if (!instances.contains(geometry)) geometries.push_back(geometry);
            instances[geometry].push_back(&model);
        } else if (is_curved_surface(model.object->type)) {
            import.host.warn(fmt::format("'{}' is a NURBS or patch surface, and is left out; convert it to polygons",
                                         model.object->name));
        }
    }
    Materials materials(import);
    for (const Object* geometry : geometries) add_geometry(import, *geometry, instances[geometry], materials);
}

} // namespace smelt::model::fbx

#include "model/fbx/skin.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::fbx {
namespace {

/// Twice what a product keeps. The weakest go.
constexpr std::size_t most_influences = 16;

struct Influence {
    std::int32_t point;
    std::uint16_t joint;
    float weight;
};

/// As many influences for each control point, the unused ones without weight.
struct WeightTable {
    std::size_t width = 0;
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;

    void add(const Influence& influence) {
        const std::size_t first = influence.point * width;
        std::size_t weakest = first;
        for (std::size_t i = first; i < first + width; ++i) {
            if (weights[i] > 0 && joints[i] == influence.joint) {
                weights[i] += influence.weight;
                return;
            }
            if (weights[i] < weights[weakest]) weakest = i;
        }
        if (weights[weakest] >= influence.weight) return;
        joints[weakest] = influence.joint;
        weights[weakest] = influence.weight;
    }
};

glm::dmat4 rest_world(const Scene& scene, int node) {
    glm::dmat4 world(1);
    for (; node != none; node = scene.nodes[node].parent) world = to_matrix(scene.nodes[node].local) * world;
    return world;
}

/// A cluster's "Transform" leads from the mesh's node to the bone. Without one, they were bound as they rest.
Mat4 inverse_bind(const Scene& scene, const Object& cluster, int bone, int mesh_node) {
    const auto numbers = cluster["Transform"].numbers<float>();
    if (numbers.empty()) return to_floats(glm::inverse(rest_world(scene, bone)) * rest_world(scene, mesh_node));
    Mat4 matrix;
    if (numbers.size() != matrix.size()) cluster.fail(cluster["Transform"], "has a bind matrix that isn't 16 numbers");
    std::ranges::copy(numbers, matrix.begin());
    return matrix;
}

void read_influences(const Object& cluster, std::uint16_t joint, std::size_t point_count, std::vector<Influence>& all) {
    const auto points = cluster["Indexes"].numbers<std::int32_t>();
    const auto weights = cluster["Weights"].numbers<float>();
    if (points.size() != weights.size()) cluster.fail(cluster["Weights"], "doesn't have a weight for each vertex");
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (static_cast<std::size_t>(points[i]) >= point_count) {
            cluster.fail(cluster["Indexes"], fmt::format("has a vertex index out of range: {}, with {} to choose from",
                                                         points[i], point_count));
        }
        if (weights[i] > 0) all.push_back({points[i], joint, weights[i]});
    }
}

WeightTable tabulate(std::span<const Influence> influences, std::size_t point_count, Budget& budget) {
    std::vector<std::uint32_t> counts(point_count);
    for (const Influence& influence : influences) ++counts[influence.point];
    const std::size_t width = std::min<std::size_t>(std::ranges::max(counts), most_influences);
    budget.spend(point_count * width * sizeof(float), "weights");
    WeightTable table{width, std::vector<std::uint16_t>(point_count * width), std::vector<float>(point_count * width)};
    for (const Influence& influence : influences) table.add(influence);
    return table;
}

/// Returns whether any vertex had to fall back on the spare joint.
bool copy_weights(const WeightTable& table, std::span<const std::int32_t> points, std::uint16_t spare, Subset& subset) {
    const std::size_t width = table.width;
    subset.influences = static_cast<int>(width);
    subset.joints.resize(points.size() * width);
    subset.weights.resize(points.size() * width);
    bool uses_spare = false;
    for (std::size_t vertex = 0; vertex < points.size(); ++vertex) {
        const std::size_t from = points[vertex] * width, to = vertex * width;
        std::copy_n(&table.joints[from], width, &subset.joints[to]);
        std::copy_n(&table.weights[from], width, &subset.weights[to]);
        if (subset.weights[to] > 0) continue;
        subset.joints[to] = spare;
        subset.weights[to] = 1;
        uses_spare = true;
    }
    return uses_spare;
}

bool uses_dual_quaternions(const Object& deformer) {
    const std::string_view method = deformer["SkinningType"].value().text;
    if (method != "Blend") return method == "DualQuaternion";
    return std::ranges::any_of(deformer["BlendWeights"].numbers<float>(), [](float share) { return share > 0; });
}

class ClusterReader {
public:
    ClusterReader(Import& import, std::size_t point_count, int mesh_node)
        : import_(import), point_count_(point_count), mesh_node_(mesh_node) {}

    void add(const Object& cluster) {
        const auto bone = import_.model_of.find(cluster.part("Model"));
        if (bone == import_.model_of.end()) return;
        const int node = bone->second->node;
        const Mat4 bind = inverse_bind(import_.scene, cluster, node, mesh_node_);
        // Several skins may share a bone.
        const auto [entry, is_new] = joints_.try_emplace({node, bind}, static_cast<std::uint16_t>(skin.joints.size()));
        if (is_new) {
            skin.joints.push_back(node);
            skin.inverse_binds.push_back(bind);
        }
        if (skin.joints.size() >= most_joints) cluster.fail(no_record, "is in a skin with too many joints");
        const std::size_t before = influences.size();
        read_influences(cluster, entry->second, point_count_, influences);
        import_.budget.spend(sizeof(Mat4) + (influences.size() - before) * sizeof(Influence), "weights");
    }

    Skin skin;
    std::vector<Influence> influences;

private:
    Import& import_;
    std::size_t point_count_;
    int mesh_node_;
    std::map<std::pair<int, Mat4>, std::uint16_t> joints_;
};

} // namespace

std::optional<Skin> read_skin(Import& import, const Object& object, Geometry& geometry, int first_node) {
    ClusterReader reader(import, geometry.point_count, first_node);
    for (const Object* deformer : object.parts("Deformer", "Skin")) {
        if (uses_dual_quaternions(*deformer)) {
            import.host.warn(fmt::format("mesh '{}' is skinned with dual quaternions; it may bend differently with "
                                         "linear weights",
                                         geometry.mesh.name));
        }
        for (const Object* cluster : deformer->parts("Deformer", "Cluster")) reader.add(*cluster);
    }
    if (reader.influences.empty()) return std::nullopt;

    const WeightTable table = tabulate(reader.influences, geometry.point_count, import.budget);
    Skin skin = std::move(reader.skin);
    const auto spare = static_cast<std::uint16_t>(skin.joints.size());
    bool uses_spare = false;
    for (std::size_t i = 0; i < geometry.origins.size(); ++i) {
        const std::vector<std::int32_t>& points = geometry.origins[i].points;
        import.budget.spend(points.size() * table.width * sizeof(float), "weights");
        uses_spare |= copy_weights(table, points, spare, geometry.mesh.subsets[i]);
    }
    if (uses_spare) {
        skin.joints.push_back(none);
        skin.inverse_binds.push_back(to_floats(glm::dmat4(1)));
    }
    return skin;
}

} // namespace smelt::model::fbx

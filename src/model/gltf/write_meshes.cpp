#include "model/gltf/writing.hpp"

#include <fmt/core.h>

#include <numeric>

namespace smelt::model::gltf {
namespace {

constexpr Vec3 any_normal{0, 1, 0}, any_tangent{1, 0, 0};

/// How far from one the weights of a vertex may add up. Validators allow 2e-7 for each of them.
constexpr double weight_tolerance = 1e-7;

void note_bounds(Json& accessor, std::span<const Vec3> points, bool with_origin) {
    Vec3 least = with_origin ? Vec3{} : points.front(), most = least;
    for (const Vec3& point : points) {
        for (std::size_t axis = 0; axis < point.size(); ++axis) {
            least[axis] = std::min(least[axis], point[axis]);
            most[axis] = std::max(most[axis], point[axis]);
        }
    }
    accessor["min"] = least;
    accessor["max"] = most;
}

/// The largest value of each type would restart a strip, so glTF forbids it.
Component index_type(std::size_t vertex_count) {
    return vertex_count <= std::numeric_limits<std::uint16_t>::max() ? Component::Uint16 : Component::Uint32;
}

int add_index_view(const std::vector<std::uint32_t>& indices, Component type, Target target, Output& output) {
    if (type == Component::Uint32) return output.add_view(bytes_of(indices), target);
    return output.add_view(bytes_of(std::vector<std::uint16_t>(indices.begin(), indices.end())), target);
}

int add_indices(const Subset& subset, Output& output) {
    const Component type = index_type(subset.positions.size());
    const int accessor = output.add_accessor({}, type, 1, subset.indices.size(), Target::Indices);
    const int view = add_index_view(subset.indices, type, Target::Indices, output);
    output.accessor(accessor)["bufferView"] = view;
    return accessor;
}

/// Sparse where that is smaller.
int add_offsets(const Morph& morph, const std::vector<Vec3>& offsets, std::size_t count, Output& output) {
    const Component type = index_type(count);
    const std::size_t sparse_item = sizeof(Vec3) + (type == Component::Uint16 ? 2 : 4);
    if (offsets.size() * sparse_item >= count * sizeof(Vec3)) {
        std::vector<Vec3> dense(count);
        for (std::size_t i = 0; i < offsets.size(); ++i) dense[morph.vertices[i]] = offsets[i];
        return output.add_vectors(dense, Target::Vertices);
    }
    const int accessor = output.add_accessor({}, Component::Float, 3, count, Target::Vertices);
    if (offsets.empty()) return accessor;
    const int indices = add_index_view(morph.vertices, type, Target::None, output);
    const int values = output.add_view(bytes_of(offsets));
    output.accessor(accessor)["sparse"] = {{"count", offsets.size()},
                                           {"indices", {{"bufferView", indices}, {"componentType", type}}},
                                           {"values", {{"bufferView", values}}}};
    return accessor;
}

Json write_morph(const Morph& morph, const Subset& subset, bool with_normals, Output& output) {
    const std::size_t count = subset.positions.size();
    const int positions = add_offsets(morph, morph.positions, count, output);
    note_bounds(output.accessor(positions), morph.positions, morph.positions.size() < count);
    Json target{{"POSITION", positions}};
    if (with_normals) target["NORMAL"] = add_offsets(morph, morph.normals, count, output);
    return target;
}

/// glTF wants no joint twice, joint 0 wherever the weight is zero, and a sum of one.
void tidy_influences(std::span<std::uint16_t> joints, std::span<float> weights) {
    for (std::size_t i = 0; i < joints.size(); ++i) {
        for (std::size_t earlier = 0; earlier < i && weights[i] > 0; ++earlier) {
            if (weights[earlier] > 0 && joints[earlier] == joints[i])
                weights[earlier] += std::exchange(weights[i], 0.0F);
        }
        if (weights[i] <= 0) {
            weights[i] = 0;
            joints[i] = 0;
        }
    }
    const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    if (sum == 0) {
        weights.front() = 1;
    } else if (std::abs(sum - 1) > weight_tolerance) {
        for (float& weight : weights) weight = static_cast<float>(weight / sum);
    }
}

void write_influences(const Subset& subset, Json& attributes, Output& output) {
    const std::size_t count = subset.positions.size(), influences = subset.influences;
    std::vector<std::uint16_t> joints = subset.joints;
    std::vector<float> weights = subset.weights;
    for (std::size_t i = 0; i < joints.size(); i += influences) {
        tidy_influences(std::span(joints).subspan(i, influences), std::span(weights).subspan(i, influences));
    }
    for (std::size_t first = 0; first < influences; first += influences_per_set) {
        std::vector<std::array<std::uint16_t, influences_per_set>> joint_set(count);
        std::vector<std::array<float, influences_per_set>> weight_set(count);
        const std::size_t taken = std::min(influences_per_set, influences - first);
        for (std::size_t vertex = 0; vertex < count; ++vertex) {
            std::copy_n(&joints[vertex * influences + first], taken, joint_set[vertex].begin());
            std::copy_n(&weights[vertex * influences + first], taken, weight_set[vertex].begin());
        }
        const std::size_t set = first / influences_per_set;
        attributes[fmt::format("JOINTS_{}", set)] =
            output.add_accessor(bytes_of(joint_set), Component::Uint16, influences_per_set, count, Target::Vertices);
        attributes[fmt::format("WEIGHTS_{}", set)] = output.add_vectors(weight_set, Target::Vertices);
    }
}

void write_directions(const Subset& subset, Json& attributes, Output& output) {
    if (subset.normals.empty()) return;
    std::vector<Vec3> normals = subset.normals;
    for (Vec3& normal : normals) make_unit(normal, any_normal);
    attributes["NORMAL"] = output.add_vectors(normals, Target::Vertices);

    if (subset.tangents.empty()) return;
    std::vector<Vec4> tangents = subset.tangents;
    for (Vec4& tangent : tangents) {
        make_unit(std::span(tangent).first(3), any_tangent);
        tangent[3] = tangent[3] < 0 ? -1 : 1;
    }
    attributes["TANGENT"] = output.add_vectors(tangents, Target::Vertices);
}

/// glTF allows no gap among the sets, and no texture without its coordinates: zeros, which take no room, fill in.
void write_uv_sets(const Subset& subset, const Scene& scene, Json& attributes, Output& output) {
    std::size_t needed = subset.uv_sets.size();
    if (subset.material != none) {
        for (const auto& slot : scene.materials[subset.material].body.textures) {
            needed = std::max(needed, std::min<std::size_t>(slot.second.uv_set, most_uv_sets - 1) + 1);
        }
    }
    for (std::size_t set = 0; set < needed; ++set) {
        const ByteView bytes = set < subset.uv_sets.size() ? bytes_of(subset.uv_sets[set]) : ByteView();
        attributes[fmt::format("TEXCOORD_{}", set)] =
            output.add_accessor(bytes, Component::Float, 2, subset.positions.size(), Target::Vertices);
    }
}

void write_color_sets(const Subset& subset, Json& attributes, Output& output) {
    for (std::size_t set = 0; set < subset.color_sets.size(); ++set) {
        std::vector<Vec4> colors = subset.color_sets[set];
        colors.resize(subset.positions.size(), {1, 1, 1, 1});
        for (Vec4& color : colors) {
            for (float& channel : color) channel = std::clamp(channel, 0.0F, 1.0F);
        }
        attributes[fmt::format("COLOR_{}", set)] = output.add_vectors(colors, Target::Vertices);
    }
}

Json write_subset(const Subset& subset, const Scene& scene, Output& output) {
    const int positions = output.add_vectors(subset.positions, Target::Vertices);
    note_bounds(output.accessor(positions), subset.positions, false);
    Json attributes{{"POSITION", positions}};
    write_directions(subset, attributes, output);
    write_uv_sets(subset, scene, attributes, output);
    write_color_sets(subset, attributes, output);
    write_influences(subset, attributes, output);

    Json primitive{{"attributes", std::move(attributes)}, {"indices", add_indices(subset, output)}};
    if (subset.material != none) primitive["material"] = subset.material;
    for (const Morph& morph : subset.morphs) {
        const bool with_normals = !subset.normals.empty() && !morph.normals.empty();
        primitive["targets"].push_back(write_morph(morph, subset, with_normals, output));
    }
    return primitive;
}

int write_mesh(const Mesh& mesh, const Scene& scene, Output& output) {
    Json written{{"name", mesh.name}};
    for (const Subset& subset : mesh.subsets) {
        if (!subset.indices.empty()) written["primitives"].push_back(write_subset(subset, scene, output));
    }
    if (!written.contains("primitives")) return none;
    for (const MorphTarget& target : mesh.targets) {
        written["weights"].push_back(target.default_weight);
        written["extras"]["targetNames"].push_back(target.name);
    }
    return output.add("meshes", std::move(written));
}

} // namespace

std::vector<int> write_meshes(const Scene& scene, Output& output) {
    std::vector<int> indices;
    indices.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) indices.push_back(write_mesh(mesh, scene, output));
    return indices;
}

} // namespace smelt::model::gltf

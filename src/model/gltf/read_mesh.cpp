#include "base/error.hpp"
#include "model/gltf/reading.hpp"
#include "model/math.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace smelt::model::gltf {
namespace {

using Attributes = std::map<std::string, int>;

constexpr std::size_t most_weight_sets = 64;

std::vector<std::uint32_t> as_triangles(std::vector<std::uint32_t> corners, int mode) {
    if (mode == TINYGLTF_MODE_TRIANGLES) return corners;
    std::vector<std::uint32_t> triangles;
    for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
        const auto [a, b, c] = mode == TINYGLTF_MODE_TRIANGLE_FAN
                                   ? std::array{corners[i + 1], corners[i + 2], corners[0]}
                                   : std::array{corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]};
        if (a != b && b != c && c != a) triangles.insert(triangles.end(), {a, b, c}); // Others only join strips.
    }
    return triangles;
}

/// Returns the vertices that `indices` use, and makes them count in that list. Primitives may share one great list of
/// vertices, so neither time nor memory here follows the length of that.
Selection renumber(std::vector<std::uint32_t>& indices) {
    const auto [first, last] = std::ranges::minmax(indices);
    Selection used;
    if (last - first >= indices.size()) {
        used = indices;
        std::ranges::sort(used);
        used.erase(std::unique(used.begin(), used.end()), used.end());
        for (std::uint32_t& index : indices) index = std::ranges::lower_bound(used, index) - used.begin();
        return used;
    }
    std::vector<std::uint32_t> places(last - first + 1);
    for (const std::uint32_t index : indices) places[index - first] = 1;
    for (std::uint32_t i = 0; i < places.size(); ++i) {
        if (std::exchange(places[i], used.size()) != 0) used.push_back(first + i);
    }
    for (std::uint32_t& index : indices) index = places[index - first];
    return used;
}

template <std::size_t N>
std::vector<std::array<float, N>> read_directions(const Accessor& accessor, const Selection& vertices) {
    auto directions = accessor.vectors<N>(&vertices);
    if (!accessor.is_quantized()) return directions;
    for (auto& direction : directions) {
        const glm::dvec3 rounded(direction[0], direction[1], direction[2]);
        if (rounded != glm::dvec3(0)) std::ranges::copy(to_floats(glm::normalize(rounded)), direction.begin());
    }
    return directions;
}

std::vector<Vec4> read_colors(const Accessor& accessor, const Selection& vertices) {
    if (accessor.width() != 3) return accessor.vectors<4>(&vertices);
    std::vector<Vec4> colors;
    colors.reserve(vertices.size());
    for (const auto& [r, g, b] : accessor.vectors<3>(&vertices)) colors.push_back({r, g, b, 1});
    return colors;
}

bool is_all_zeros(const Accessor& accessor) {
    return !accessor.has_base() && accessor.substitutes().empty();
}

/// Reads the attributes of the vertices that one primitive uses.
struct VertexReader {
    Input& input;
    const Attributes& attributes;
    Field field;
    /// Of the file's list.
    std::size_t count;
    Selection vertices;

    const Accessor* find(const Attributes& among, const std::string& name) const {
        return among.contains(name) ? &input.accessor(among.at(name)).expect_count(count) : nullptr;
    }

    /// NAME_0, NAME_1 and so on. A gap, or a set without data, is an empty one.
    template <typename Set, typename Read>
    std::vector<Set> read_sets(std::string_view name, std::size_t most, const Read& read) const {
        std::vector<Set> sets;
        for (std::size_t i = 0; i < most; ++i) {
            const Accessor* accessor = find(attributes, fmt::format("{}_{}", name, i));
            if (!accessor || is_all_zeros(*accessor)) continue;
            sets.resize(i);
            sets.push_back(read(*accessor, vertices));
        }
        if (attributes.contains(fmt::format("{}_{}", name, most))) {
            input.host.warn(fmt::format("{0}_{1} and later sets are left out: the limit is {1}", name, most));
        }
        return sets;
    }

    void read_weights(Subset& subset) const {
        std::size_t sets = 0;
        while (sets < most_weight_sets && attributes.contains(fmt::format("WEIGHTS_{}", sets))) ++sets;
        subset.influences = static_cast<int>(sets * influences_per_set);
        input.buffers.spend(vertices.size() * subset.influences * sizeof(float));
        subset.joints.resize(vertices.size() * subset.influences);
        subset.weights.resize(subset.joints.size());
        for (std::size_t set = 0; set < sets; ++set) {
            const Accessor* joint_list = find(attributes, fmt::format("JOINTS_{}", set));
            if (!joint_list) field.fail(fmt::format("has WEIGHTS_{0} but no JOINTS_{0}", set));
            const auto joints = joint_list->vectors<influences_per_set>(&vertices);
            const auto weights =
                find(attributes, fmt::format("WEIGHTS_{}", set))->vectors<influences_per_set>(&vertices);
            for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
                for (std::size_t i = 0; i < influences_per_set; ++i) {
                    const float joint = joints[vertex][i];
                    if (!(joint >= 0 && joint < most_joints)) joint_list->fail("has a joint index out of range");
                    const std::size_t slot = (vertex * sets + set) * influences_per_set + i;
                    subset.joints[slot] = static_cast<std::uint16_t>(joint);
                    subset.weights[slot] = weights[vertex][i];
                }
            }
        }
    }

    /// Those of `vertices` for which either list may hold something other than zero.
    Selection moved_by(std::array<const Accessor*, 2> lists) const {
        Selection moved;
        for (const Accessor* list : lists) {
            if (!list) continue;
            if (list->has_base()) return vertices;
            input.buffers.spend(list->substitutes().size());
            std::ranges::copy_if(list->substitutes(), std::back_inserter(moved),
                                 [&](std::uint32_t vertex) { return std::ranges::binary_search(vertices, vertex); });
        }
        std::ranges::sort(moved);
        moved.erase(std::unique(moved.begin(), moved.end()), moved.end());
        return moved;
    }

    Morph read_morph(const Attributes& target, bool has_normals) const {
        const Accessor* position_list = find(target, "POSITION");
        const Accessor* normal_list = has_normals ? find(target, "NORMAL") : nullptr;
        const Selection moved = moved_by({position_list, normal_list});
        const auto positions = position_list ? position_list->vectors<3>(&moved) : std::vector<Vec3>(moved.size());
        const auto normals = normal_list ? normal_list->vectors<3>(&moved) : std::vector<Vec3>();
        Morph morph;
        for (std::size_t i = 0; i < moved.size(); ++i) {
            if (positions[i] == Vec3{} && (normals.empty() || normals[i] == Vec3{})) continue;
            morph.vertices.push_back(std::ranges::lower_bound(vertices, moved[i]) - vertices.begin());
            morph.positions.push_back(positions[i]);
            if (!normals.empty()) morph.normals.push_back(normals[i]);
        }
        return morph;
    }

    void read(const tinygltf::Primitive& primitive, Subset& subset) const {
        subset.positions = find(attributes, "POSITION")->vectors<3>(&vertices);
        if (const Accessor* normals = find(attributes, "NORMAL")) {
            subset.normals = read_directions<3>(*normals, vertices);
            // glTF says to ignore tangents that come without normals.
            if (const Accessor* tangents = find(attributes, "TANGENT")) {
                subset.tangents = read_directions<4>(*tangents, vertices);
            }
        }
        subset.uv_sets = read_sets<std::vector<Vec2>>(
            "TEXCOORD", most_uv_sets, [](const Accessor& set, const Selection& used) { return set.vectors<2>(&used); });
        subset.color_sets = read_sets<std::vector<Vec4>>("COLOR", most_color_sets, read_colors);
        read_weights(subset);
        for (const Attributes& target : primitive.targets) {
            subset.morphs.push_back(read_morph(target, !subset.normals.empty()));
        }
    }
};

std::vector<std::uint32_t> read_triangles(Input& input, const tinygltf::Primitive& primitive, const Field& field,
                                          std::size_t vertex_count) {
    std::vector<std::uint32_t> corners;
    if (primitive.indices == none) {
        input.buffers.spend(vertex_count * sizeof(std::uint32_t));
        corners.resize(vertex_count);
        std::iota(corners.begin(), corners.end(), 0);
    } else {
        corners = input.accessor(primitive.indices).indices();
    }
    if (!corners.empty() && std::ranges::max(corners) >= vertex_count) {
        field.fail(fmt::format("has a vertex index out of range: {}, with {} to choose from", std::ranges::max(corners),
                               vertex_count));
    }
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES && corners.size() % 3 != 0) {
        field.fail("has vertices that don't make whole triangles");
    }
    return as_triangles(std::move(corners), primitive.mode);
}

Subset read_subset(Input& input, const tinygltf::Primitive& primitive, const Field& field) {
    const std::size_t count = input.accessor(primitive.attributes.at("POSITION")).count();
    if (count > most_vertices) field.fail(fmt::format("has more than {} vertices", most_vertices));
    Subset subset{.material = primitive.material, .indices = read_triangles(input, primitive, field, count)};
    if (subset.indices.empty()) return subset;
    VertexReader{input, primitive.attributes, field, count, renumber(subset.indices)}.read(primitive, subset);
    return subset;
}

void name_targets(Input& input, Mesh& mesh, const tinygltf::Mesh& source, const Field& field) {
    std::size_t count = 0;
    for (const tinygltf::Primitive& primitive : source.primitives) count = std::max(count, primitive.targets.size());
    input.buffers.spend(count * mesh.subsets.size() * sizeof(Morph));
    for (Subset& subset : mesh.subsets) subset.morphs.resize(count);
    // The names are a custom that exporters share, though older ones keep them with a primitive.
    const Field names = (field["extras/targetNames"] ? field : field["primitives"].item(0))["extras/targetNames"];
    for (std::size_t i = 0; i < count; ++i) {
        const auto weight = static_cast<float>(i < source.weights.size() ? source.weights[i] : 0);
        mesh.targets.push_back({std::string(names.item(i).text()), weight});
    }
}

} // namespace

Mesh read_mesh(Input& input, int index) {
    const tinygltf::Mesh& source = input.document.model.meshes[index];
    const Field field = input.document.root["meshes"].item(index), primitives = field["primitives"];
    if (primitives.size() != source.primitives.size()) primitives.fail("has one without attributes");
    Mesh mesh{.name = source.name};
    bool has_lines = false;
    for (std::size_t i = 0; i < source.primitives.size(); ++i) {
        const tinygltf::Primitive& primitive = source.primitives[i];
        if (primitives.item(i)["mode"].whole() > TINYGLTF_MODE_TRIANGLE_FAN)
            primitives.item(i).fail("has an unknown mode");
        if (primitive.mode < TINYGLTF_MODE_TRIANGLES) {
            has_lines = true;
        } else if (!primitive.attributes.contains("POSITION")) {
            input.host.warn(fmt::format("a part of mesh '{}' has no positions, and is left out", mesh.name));
        } else if (Subset subset = read_subset(input, primitive, primitives.item(i)); !subset.indices.empty()) {
            mesh.subsets.push_back(std::move(subset));
        }
    }
    if (has_lines) input.host.warn(fmt::format("the points and lines of mesh '{}' are left out", mesh.name));
    name_targets(input, mesh, source, field);
    return mesh;
}

} // namespace smelt::model::gltf

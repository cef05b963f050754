#include "dialects/cryengine/models/geometry/mesh_chunks.hpp"

#include "model/math.hpp"
#include "model/mesh/mesh.hpp"
#include "model/mesh/normals.hpp"
#include "model/mesh/prepare.hpp"

namespace smelt::cryengine {
namespace {

using model::Subset;
using model::to_vector;
using model::Vec3;
using std::int32_t;
using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

constexpr uint16_t version = 0x800, mesh_version = 0x801;
constexpr uint32_t has_texture_density = 2;
constexpr model::Vec4 white{1, 1, 1, 1};

enum Stream { Positions = 0, Normals = 1, Uvs = 2, Colors = 3, Indices = 5, Tangents = 6, BoneMapping = 9 };
using StreamIds = std::array<int32_t, 16>;

const model::MeshOptions& default_options() {
    static const model::MeshOptions options(complete_settings(model::mesh_options()));
    return options;
}

/// The part of the streams that one sub-material has.
struct Range {
    int material = 0;
    std::size_t first_index = 0, indices = 0, first_vertex = 0, vertices = 0;
};

/// All the subsets as one, whose colours are empty if none has any.
Subset concatenate(std::vector<Subset> subsets, std::vector<Range>& ranges) {
    std::ranges::stable_sort(subsets, {}, &Subset::material);
    const bool has_colors = std::ranges::any_of(subsets, [](const Subset& each) { return !each.color_sets.empty(); });
    const auto extend = [](auto& list, const auto& more) { list.insert(list.end(), more.begin(), more.end()); };
    Subset all;
    all.uv_sets.resize(1);
    all.color_sets.resize(1);
    for (Subset& subset : subsets) {
        if (ranges.empty() || ranges.back().material != subset.material)
            ranges.push_back(
                {.material = subset.material, .first_index = all.indices.size(), .first_vertex = all.positions.size()});
        ranges.back().indices += subset.indices.size();
        ranges.back().vertices += subset.positions.size();
        for (uint32_t& index : subset.indices) index += all.positions.size();
        extend(all.indices, subset.indices);
        extend(all.positions, subset.positions);
        extend(all.normals, subset.normals);
        extend(all.tangents, subset.tangents);
        extend(all.uv_sets[0], subset.uv_sets[0]);
        extend(all.joints, subset.joints);
        extend(all.weights, subset.weights);
        if (!subset.color_sets.empty()) extend(all.color_sets[0], subset.color_sets[0]);
        if (has_colors) all.color_sets[0].resize(all.positions.size(), white);
    }
    return all;
}

std::array<Vec3, 2> box_of(std::span<const Vec3> positions) {
    Vec3 low = positions.front(), high = low;
    for (const Vec3& position : positions) {
        for (int i = 0; i < 3; ++i) {
            low[i] = std::min(low[i], position[i]);
            high[i] = std::max(high[i], position[i]);
        }
    }
    return {low, high};
}

/// The area in the texture for each square metre, by which the engine streams mips.
double texture_density(const Subset& all) {
    double surface = 0, texture = 0;
    for (std::size_t i = 0; i < all.indices.size(); i += 3) {
        const auto point = [&](int corner) { return to_vector(all.positions[all.indices[i + corner]]); };
        const auto uv = [&](int corner) {
            const auto [u, v] = all.uv_sets[0][all.indices[i + corner]];
            return glm::dvec3(u, v, 0);
        };
        surface += glm::length(glm::cross(point(1) - point(0), point(2) - point(0)));
        texture += glm::length(glm::cross(uv(1) - uv(0), uv(2) - uv(0)));
    }
    return surface > 0 ? texture / surface : 0;
}

int write_subsets(ChunkWriter& file, const Subset& all, std::span<const Range> ranges) {
    FieldWriter out = file.fields().put<uint32_t>(0, ranges.size()).zeros(8);
    for (const Range& range : ranges) {
        const auto [low, high] = box_of(std::span(all.positions).subspan(range.first_vertex, range.vertices));
        out.put<int32_t>(range.first_index, range.indices, range.first_vertex, range.vertices, range.material);
        out.put<float>(glm::distance(to_vector(low), to_vector(high)) / 2,
                       model::to_floats((to_vector(low) + to_vector(high)) / 2.0));
    }
    return file.add(ChunkType::MeshSubsets, version, out);
}

void put_color(FieldWriter& out, const model::Vec4& color) {
    for (const float channel : color) out.put<uint8_t>(std::round(std::clamp(channel, 0.0F, 1.0F) * UINT8_MAX));
}

/// The engine rebuilds the normal from these two directions, so they are made square to it.
void put_tangents(FieldWriter& out, const Vec3& given_normal, const model::Vec4& given) {
    const glm::dvec3 normal = to_vector(given_normal), along_u(given[0], given[1], given[2]);
    glm::dvec3 across = glm::cross(normal, along_u);
    if (glm::length(across) < 1e-6)
        across = glm::cross(normal, std::abs(normal.x) < 0.5 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0));
    across = glm::normalize(across);
    // A scene's bitangent points up the image, and the engine's down it.
    const double side = -given[3];
    for (const glm::dvec3& direction : {glm::cross(across, normal), across * side}) {
        for (const double part : {direction.x, direction.y, direction.z, side})
            out.put<std::int16_t>(std::round(std::clamp(part, -1.0, 1.0) * INT16_MAX));
    }
}

/// Rounding the running total makes them sum to 255.
void put_weights(FieldWriter& out, std::span<const float> weights) {
    double total = 0, given = 0;
    for (const float weight : weights) {
        total += weight;
        const double due = std::round(total * UINT8_MAX);
        out.put<uint8_t>(due - given);
        given = due;
    }
}

StreamIds write_streams(ChunkWriter& file, const Subset& all) {
    StreamIds ids{};
    const auto add = [&](Stream stream, std::size_t count, std::size_t size, const auto& put_element) {
        FieldWriter out = file.fields().put<uint32_t>(0, stream, count, size).zeros(8);
        for (std::size_t i = 0; i < count; ++i) put_element(out, i);
        ids[stream] = file.add(ChunkType::DataStream, version, out);
    };
    const std::size_t vertices = all.positions.size();
    // The last 16-bit index restarts a strip.
    const bool is_wide = vertices > UINT16_MAX;
    add(Positions, vertices, 12, [&](FieldWriter& out, std::size_t i) { out.put<float>(all.positions[i]); });
    add(Normals, vertices, 12, [&](FieldWriter& out, std::size_t i) { out.put<float>(all.normals[i]); });
    add(Uvs, vertices, 8, [&](FieldWriter& out, std::size_t i) { out.put<float>(all.uv_sets[0][i]); });
    if (!all.color_sets[0].empty())
        add(Colors, vertices, 4, [&](FieldWriter& out, std::size_t i) { put_color(out, all.color_sets[0][i]); });
    add(Indices, all.indices.size(), is_wide ? 4 : 2, [&](FieldWriter& out, std::size_t i) {
        is_wide ? out.put<uint32_t>(all.indices[i]) : out.put<uint16_t>(all.indices[i]);
    });
    add(Tangents, vertices, 16,
        [&](FieldWriter& out, std::size_t i) { put_tangents(out, all.normals[i], all.tangents[i]); });
    if (all.weights.empty()) return ids;
    add(BoneMapping, vertices, 12, [&](FieldWriter& out, std::size_t i) {
        out.put<uint16_t>(std::span(all.joints).subspan(i * most_influences, most_influences));
        put_weights(out, std::span(all.weights).subspan(i * most_influences, most_influences));
    });
    return ids;
}

/// The skin again, without the seams that only drawing needs. It is optional, and has only 16-bit indices.
void write_internal_skin(ChunkWriter& file, const Subset& all) {
    const model::Classes points =
        model::classify(model::VertexKeys{all.positions.size()}.add(all.positions).add(all.joints).add(all.weights));
    if (points.firsts.size() > UINT16_MAX) return;
    FieldWriter faces = file.fields(), vertices = file.fields().zeros(32);
    for (const uint32_t index : all.indices) faces.put<uint16_t>(points.of[index]);
    for (const std::size_t i : points.firsts) {
        vertices.zeros(12).put<float>(all.positions[i]).zeros(12);
        vertices.put<uint16_t>(std::span(all.joints).subspan(i * most_influences, most_influences));
        vertices.put<float>(std::span(all.weights).subspan(i * most_influences, most_influences));
        put_color(vertices, all.color_sets[0].empty() ? white : all.color_sets[0][i]);
    }
    file.add(ChunkType::InternalFaces, version, faces);
    file.add(ChunkType::InternalVertices, version, vertices);
    file.add(ChunkType::InternalVertexMap, version, file.fields().put<uint16_t>(points.of));
}

} // namespace

void complete_mesh(model::Mesh& mesh, const model::Scene& scene) {
    mesh.targets.clear();
    for (Subset& subset : mesh.subsets) {
        subset.morphs.clear();
        subset.uv_sets.resize(1);
        subset.uv_sets[0].resize(subset.positions.size());
        subset.color_sets.resize(subset.color_sets.empty() || subset.color_sets[0].empty() ? 0 : 1);
        if (subset.normals.empty()) subset.tangents.clear();
        model::limit_weights(subset, most_influences);
        model::normalize_directions(subset);
        model::weld(subset);
        model::drop_degenerate_triangles(subset);
    }
    std::erase_if(mesh.subsets, [](const Subset& subset) { return subset.indices.empty(); });
    model::make_normals(mesh, default_options().crease_angle);
    model::make_tangents(mesh, std::vector<int>(mesh.subsets.size(), 0));
    for (Subset& subset : mesh.subsets) {
        model::order_triangles(subset.indices, subset, scene, default_options());
        model::order_vertices(subset);
    }
}

int write_mesh(ChunkWriter& file, model::Mesh mesh) {
    std::vector<Range> ranges;
    const Subset all = concatenate(std::move(mesh.subsets), ranges);
    const int subsets = write_subsets(file, all, ranges);
    const StreamIds streams = write_streams(file, all);
    if (!all.weights.empty()) write_internal_skin(file, all);

    const double density = texture_density(all);
    constexpr int physics_flags = 0, vertex_animation = 0;
    constexpr std::array<int, 4> physics_chunks{};
    FieldWriter out = file.fields().put<uint32_t>(density > 0 ? has_texture_density : 0, physics_flags);
    out.put<int32_t>(all.positions.size(), all.indices.size(), ranges.size(), subsets, vertex_animation);
    out.put<int32_t>(streams, physics_chunks).put<float>(box_of(all.positions), density).zeros(128);
    return file.add(ChunkType::Mesh, mesh_version, out);
}

} // namespace smelt::cryengine

#include "model/dag/parts.hpp"
#include "model/exchange/polygons.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model::dag {
namespace {

using exchange::Indices;

/// As many as `max_weights` can ask for.
constexpr std::size_t most_influences = 8;

/// Zero if it has no area.
glm::dvec3 face_normal(const Geometry& mesh, const Face& face) {
    const auto point = [&](int corner) { return to_vector(mesh.points[face.points[corner]]); };
    const glm::dvec3 across = glm::cross(point(1) - point(0), point(2) - point(0));
    return glm::length(across) > 0 ? glm::normalize(across) : across;
}

/// Adds a face's groups to sets of groups that share no bit, and joins the sets that it links.
void join_groups(Indices& sets, std::uint32_t groups) {
    const auto is_linked = [own = groups](std::uint32_t set) { return (set & own) != 0; };
    for (const std::uint32_t set : sets) groups |= is_linked(set) ? set : 0;
    std::erase_if(sets, is_linked);
    if (groups != 0) sets.push_back(groups);
}

/// At each point, faces that share a smoothing group share the mean of their normals. A face in none is flat.
Channel smooth_normals(const Geometry& mesh, bool mirrors) {
    std::vector<Indices> sets(mesh.points.size());
    for (const Face& face : mesh.faces) {
        for (const std::uint32_t point : face.points) join_groups(sets[point], face.smoothing_groups);
    }
    Indices first(sets.size() + 1);
    for (std::size_t point = 0; point < sets.size(); ++point) first[point + 1] = first[point] + sets[point].size();

    Channel normals;
    normals.corners.reserve(mesh.faces.size());
    std::vector<glm::dvec3> sums(first.back(), glm::dvec3(0));
    for (const Face& face : mesh.faces) {
        const auto is_own = [&](std::uint32_t set) { return (set & face.smoothing_groups) != 0; };
        const glm::dvec3 normal = face_normal(mesh, face) * (mirrors ? -1.0 : 1.0);
        if (face.smoothing_groups == 0) sums.emplace_back(0);
        Triple& corners = normals.corners.emplace_back();
        for (int i = 0; i < 3; ++i) {
            const Indices& here = sets[face.points[i]];
            corners[i] = face.smoothing_groups == 0
                             ? sums.size() - 1
                             : first[face.points[i]] + (std::ranges::find_if(here, is_own) - here.begin());
            sums[corners[i]] += normal;
        }
    }
    normals.values.resize(sums.size());
    std::ranges::transform(sums, normals.values.begin(), [](const glm::dvec3& sum) {
        return to_floats(glm::length(sum) > 0 ? glm::normalize(sum) : sum);
    });
    return normals;
}

struct Influence {
    float weight = 0;
    std::uint16_t bone = 0;
};

/// By point: the heaviest first.
using Influences = std::vector<std::array<Influence, most_influences>>;

Influences heaviest_influences(const FileNode& node, const ImportHost& host) {
    const Geometry& mesh = *node.geometry;
    if (mesh.bones.empty()) return {};
    Influences all(mesh.points.size());
    for (std::size_t i = 0; i < mesh.weights.size(); ++i) {
        auto& kept = all[i % all.size()];
        if (!(mesh.weights[i] > kept.back().weight)) continue;
        kept.back() = {mesh.weights[i], static_cast<std::uint16_t>(i / all.size())};
        std::ranges::stable_sort(kept, std::greater(), &Influence::weight);
    }
    std::size_t loose = 0;
    for (auto& kept : all) {
        if (kept.front().weight > 0) continue;
        kept.front().weight = 1;
        ++loose;
    }
    if (loose > 0) {
        host.warn(fmt::format("node '{}' has no weights for {} of its vertices, so those follow its first bone",
                              node.name, loose));
    }
    return all;
}

/// Everything that a corner picks from.
struct Sources {
    const Geometry& mesh;
    const Channel& normals;
    const Influences& influences;
    /// The colours and UV sets that are kept, by their numbers.
    std::vector<std::pair<int, const Channel*>> channels;
};

void add_value(Subset& subset, int channel, std::size_t vertex, const Vec3& value) {
    if (channel == 0) {
        subset.color_sets[0][vertex] = {value[0], value[1], value[2], 1};
    } else {
        subset.uv_sets[channel - 1][vertex] = {value[0], 1 - value[1]};
    }
}

Subset make_subset(const Sources& from, const Indices& faces, bool mirrors) {
    const std::size_t width = 2 + from.channels.size();
    Indices corners;
    corners.reserve(faces.size() * 3 * width);
    for (const std::uint32_t face : faces) {
        for (const int i : {0, mirrors ? 2 : 1, mirrors ? 1 : 2}) {
            corners.insert(corners.end(), {from.mesh.faces[face].points[i], from.normals.corners[face][i]});
            for (const auto& [id, channel] : from.channels) corners.push_back(channel->corners[face][i]);
        }
    }
    exchange::Welded welded = exchange::weld(corners, width);
    const std::size_t count = welded.corner_of_vertex.size();

    Subset subset{.indices = std::move(welded.vertex_of_corner)};
    subset.influences = from.influences.empty() ? 0 : static_cast<int>(most_influences);
    for (const auto& [id, channel] : from.channels) {
        if (id == 0) subset.color_sets.emplace_back(count);
        subset.uv_sets.resize(id, std::vector<Vec2>(count));
    }
    for (std::size_t vertex = 0; vertex < count; ++vertex) {
        const std::uint32_t* picks = &corners[welded.corner_of_vertex[vertex] * width];
        subset.positions.push_back(from.mesh.points[picks[0]]);
        subset.normals.push_back(from.normals.values[picks[1]]);
        for (std::size_t i = 0; i < from.channels.size(); ++i)
            add_value(subset, from.channels[i].first, vertex, from.channels[i].second->values[picks[2 + i]]);
        for (int i = 0; i < subset.influences; ++i) {
            subset.joints.push_back(from.influences[picks[0]][i].bone);
            subset.weights.push_back(from.influences[picks[0]][i].weight);
        }
    }
    return subset;
}

} // namespace

Mesh make_mesh(const FileNode& node, std::span<const int> materials, bool mirrors, const ImportHost& host) {
    const Geometry& geometry = *node.geometry;
    const Channel smoothed = geometry.normals ? Channel() : smooth_normals(geometry, mirrors);
    const Influences influences = heaviest_influences(node, host);
    Sources sources{geometry, geometry.normals ? *geometry.normals : smoothed, influences};
    for (const auto& [id, channel] : geometry.channels) {
        if (static_cast<std::size_t>(id) <= most_uv_sets) {
            sources.channels.emplace_back(id, &channel);
        } else {
            host.warn(fmt::format("node '{}' has the map channel {}, which is left out: the last is {}", node.name, id,
                                  most_uv_sets));
        }
    }

    std::map<int, Indices> faces_by_material;
    for (std::uint32_t face = 0; face < geometry.faces.size(); ++face) {
        const std::size_t slot = std::min<std::size_t>(geometry.faces[face].slot, materials.size() - 1);
        faces_by_material[materials[slot]].push_back(face);
    }
    Mesh mesh{std::string(node.name)};
    for (const auto& [material, faces] : faces_by_material)
        mesh.subsets.emplace_back(make_subset(sources, faces, mirrors)).material = material;
    return mesh;
}

} // namespace smelt::model::dag

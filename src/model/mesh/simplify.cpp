// meshoptimizer collapses edges by position alone, and never moves a point at which more than two vertices meet. So it
// is shown a stand-in: all subsets as one surface, with no seams of normals, in a pose that bends it.

#include "model/mesh/simplify.hpp"

#include "model/math.hpp"

#include <meshoptimizer.h>

#include <random>
#include <utility>

namespace smelt::model {
namespace {

/// How far each joint is moved along each axis, at most, relative to the mesh's size.
constexpr double joint_shift = 0.03;
/// Relative to the mesh's size. Where seams put a ratio out of reach, chasing it would crumple all that lies between
/// them.
constexpr double default_error_limit = 0.05;
/// A tetrahedron's.
constexpr std::size_t fewest_triangles = 4;

/// A straight limb or a flat cheek would lose the very vertices that it later bends at. Here every joint has moved its
/// own way and every morph is applied, which leaves rigid parts as they are.
std::vector<Vec3> bent_positions(const Subset& subset, double size) {
    std::vector<Vec3> positions = subset.positions;
    const auto move = [&](std::size_t vertex, const glm::dvec3& by) {
        positions[vertex] = to_floats(to_vector(positions[vertex]) + by);
    };
    for (const Morph& morph : subset.morphs) {
        for (std::size_t i = 0; i < morph.vertices.size(); ++i) move(morph.vertices[i], to_vector(morph.positions[i]));
    }
    if (subset.joints.empty()) return positions;
    std::mt19937 random; // The standard fixes its sequence.
    std::vector<glm::dvec3> shifts(std::ranges::max(subset.joints) + 1);
    for (glm::dvec3& shift : shifts) {
        for (int axis = 0; axis < 3; ++axis) shift[axis] = (random() / 0x1p31 - 1) * joint_shift * size;
    }
    for (std::size_t i = 0; i < subset.joints.size(); ++i) {
        move(i / subset.influences, shifts[subset.joints[i]] * double{subset.weights[i]});
    }
    return positions;
}

double size_of(std::span<const Vec3> positions) {
    return meshopt_simplifyScale(positions.front().data(), positions.size(), sizeof(Vec3));
}

/// By point: whether it is like a globe's pole, where each triangle has a UV of its own though no seam leads there.
std::vector<bool> find_poles(const Subset& subset, const Classes& points, const Classes& mapped) {
    Indices uvs_at(points.firsts.size()), triangles_at(mapped.firsts.size());
    for (const std::uint32_t vertex : mapped.firsts) ++uvs_at[points.of[vertex]];
    for (const std::uint32_t vertex : subset.indices) ++triangles_at[mapped.of[vertex]];
    std::vector<bool> poles(uvs_at.size());
    for (std::size_t i = 0; i < subset.indices.size(); ++i) {
        const auto uvs_after = [&](int turns) {
            return uvs_at[points.of[subset.indices[i - i % 3 + (i + turns) % 3]]];
        };
        const bool is_alone = triangles_at[mapped.of[subset.indices[i]]] == 1;
        if (is_alone && uvs_after(0) > 2 && uvs_after(1) == 1 && uvs_after(2) == 1)
            poles[points.of[subset.indices[i]]] = true;
    }
    return poles;
}

/// Vertices are of one class unless a seam that must be kept runs between them.
Classes seam_classes(const Subset& subset) {
    const Indices motion = motion_classes(subset);
    VertexKeys keys{subset.positions.size()};
    keys.add(subset.positions).add(motion);
    for (const auto& set : subset.color_sets) keys.add(set);
    const Classes points = classify(keys);
    for (const auto& set : subset.uv_sets) keys.add(set);
    Classes mapped = classify(keys);

    // Left apart, a pole's vertices would pin the whole ring around it.
    const std::vector<bool> poles = find_poles(subset, points, mapped);
    for (std::size_t vertex = 0; vertex < keys.count; ++vertex) {
        if (poles[points.of[vertex]]) mapped.of[vertex] = mapped.of[points.firsts[points.of[vertex]]];
    }
    return classify(VertexKeys{keys.count}.add(mapped.of));
}

/// A subset's vertices, by their seam classes.
struct Wedges {
    Indices firsts;
    /// By vertex: the next of its class, or `no_index`.
    Indices links;
};

struct StandIn {
    std::vector<Vec3> positions;
    Indices indices;
    /// Its vertices are the classes of each subset in turn.
    Numbering classes;
    std::vector<Wedges> wedges;
};

StandIn make_stand_in(const Mesh& mesh) {
    double size = 0;
    for (const Subset& subset : mesh.subsets) size = std::max(size, size_of(subset.positions));
    StandIn whole;
    for (const Subset& subset : mesh.subsets) {
        const Classes classes = seam_classes(subset);

        for (const std::uint32_t index : subset.indices)
            whole.indices.push_back(whole.classes.total() + classes.of[index]);
        whole.classes.add_list(classes.firsts.size());
        const std::vector<Vec3> bent = bent_positions(subset, size);
        for (const std::uint32_t first : classes.firsts) whole.positions.push_back(bent[first]);

        Wedges wedges{Indices(classes.firsts.size(), no_index), Indices(classes.of.size())};
        for (std::uint32_t vertex = classes.of.size(); vertex-- > 0;) {
            wedges.links[vertex] = std::exchange(wedges.firsts[classes.of[vertex]], vertex);
        }
        whole.wedges.push_back(std::move(wedges));
    }
    return whole;
}

/// Gives each corner the vertex of its class that suits the new triangle best.
std::array<std::uint32_t, 3> choose_vertices(const Subset& subset, const Wedges& wedges,
                                             std::array<std::uint32_t, 3> corners) {
    const auto side_to = [&](int i) {
        return to_vector(subset.positions[corners[i]]) - to_vector(subset.positions[corners[0]]);
    };
    const glm::dvec3 facing = glm::cross(side_to(1), side_to(2));
    // On the line where a texture is mirrored, vertices differ only by the tangent's sign. Other corners know it.
    float mirroring = 0;
    for (std::size_t i = 0; i < corners.size() && !subset.tangents.empty(); ++i) {
        if (wedges.links[corners[i]] == no_index) mirroring += subset.tangents[corners[i]][3];
    }
    const auto uv_of = [&](std::uint32_t vertex) {
        if (subset.uv_sets.empty() || subset.uv_sets[0].empty()) return glm::dvec2(0);
        return glm::dvec2(subset.uv_sets[0][vertex][0], subset.uv_sets[0][vertex][1]);
    };
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const glm::dvec2 opposite = (uv_of(corners[(i + 1) % 3]) + uv_of(corners[(i + 2) % 3])) / 2.0;
        const auto fitness = [&](std::uint32_t vertex) {
            return std::array{-glm::distance(uv_of(vertex), opposite),
                              subset.normals.empty() ? 0 : glm::dot(facing, to_vector(subset.normals[vertex])),
                              mirroring == 0 ? 0 : double{mirroring} * subset.tangents[vertex][3]};
        };
        for (std::uint32_t other = wedges.links[corners[i]]; other != no_index; other = wedges.links[other]) {
            if (fitness(other) > fitness(corners[i])) corners[i] = other;
        }
    }
    return corners;
}

std::vector<Indices> split_into_subsets(const Mesh& mesh, const StandIn& whole, const Indices& indices) {
    std::vector<Indices> parts(mesh.subsets.size());
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const std::uint32_t subset = whole.classes.locate(indices[i]).list;
        const Wedges& wedges = whole.wedges[subset];
        const auto first_at = [&](std::size_t at) {
            return wedges.firsts.at(indices[at] - whole.classes.first_of(subset));
        };
        const auto triangle =
            choose_vertices(mesh.subsets[subset], wedges, {first_at(i), first_at(i + 1), first_at(i + 2)});
        parts[subset].insert(parts[subset].end(), triangle.begin(), triangle.end());
    }
    return parts;
}

} // namespace

std::vector<Level> generate_levels(const Mesh& mesh, double scale, const MeshOptions& options) {
    std::vector<Level> levels(options.generated_levels());
    if (levels.empty() || mesh.subsets.empty()) return levels;
    const StandIn whole = make_stand_in(mesh);
    const double metres = size_of(whole.positions) * scale;
    const std::size_t triangles = whole.indices.size() / 3;

    std::size_t fewest_indices = whole.indices.size();
    float worst_error = 0;
    for (std::size_t i = 0; i < levels.size() && metres > 0; ++i) {
        const double ratio = options.lod_ratios.empty() ? 0 : options.lod_ratios[i];
        const std::size_t goal = std::min(triangles, std::max<std::size_t>(triangles * ratio, fewest_triangles));
        const double limit =
            options.lod_errors.empty() ? default_error_limit : std::min(options.lod_errors[i] / metres, 1.0);
        // Each level starts from the finest, so that its error is measured against that.
        Indices indices(whole.indices.size());
        float error = 0;
        indices.resize(meshopt_simplify(indices.data(), whole.indices.data(), whole.indices.size(),
                                        whole.positions.front().data(), whole.positions.size(), sizeof(Vec3), 3 * goal,
                                        static_cast<float>(limit),
                                        options.lod_keep_borders ? meshopt_SimplifyLockBorder : 0, &error));
        if (!indices.empty() && indices.size() < fewest_indices) {
            fewest_indices = indices.size();
            worst_error = std::max(worst_error, static_cast<float>(error * metres));
            levels[i].indices = split_into_subsets(mesh, whole, indices);
        }
        levels[i].error = worst_error;
    }
    return levels;
}

} // namespace smelt::model

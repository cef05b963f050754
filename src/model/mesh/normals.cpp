// Normals follow Thürmer and Wüthrich, "Computing Vertex Normals from Polygonal Facets" (1998). Tangents follow
// Mikkelsen, "Simulation of Wrinkled Surfaces Revisited" (2008), whose MikkTSpace is what bakers assume.

#include "model/mesh/normals.hpp"

#include "base/portable_math.hpp"
#include "model/math.hpp"
#include "model/mesh/fans.hpp"

namespace smelt::model {
namespace {

/// A direction whose squared length is this near to one is left as it is, to the bit.
constexpr double unit_tolerance = 1e-6;
/// Keeps faces that lie in one plane together at a crease angle of zero, despite rounding.
constexpr double crease_tolerance = 1e-9;

glm::dvec3 unit(const glm::dvec3& direction) {
    const double length = glm::length(direction);
    return length > 0 ? direction / length : direction;
}

Vec3 normalized(const Vec3& direction) {
    const glm::dvec3 wide = to_vector(direction);
    return std::abs(glm::dot(wide, wide) - 1) <= unit_tolerance ? direction : to_floats(unit(wide));
}

glm::dvec3 flatten(const glm::dvec3& direction, const glm::dvec3& normal) {
    return direction - normal * glm::dot(direction, normal);
}

double angle_between(const glm::dvec3& a, const glm::dvec3& b) {
    return portable_atan2_pi(glm::length(glm::cross(a, b)), glm::dot(a, b));
}

/// The two edges that leave a corner.
std::array<glm::dvec3, 2> edges_of(const Subset& subset, const Corner& corner) {
    const auto point = [&](int i) { return to_vector(subset.positions[corner.vertices[i]]); };
    return {point(1) - point(0), point(2) - point(0)};
}

/// Makes an attribute as long as the positions, and says whether any of it is left to make.
template <typename T>
bool has_gaps(std::vector<T>& items, const Subset& subset) {
    items.resize(subset.positions.size());
    return std::ranges::find(items, T{}) != items.end();
}

/// What one corner adds to its group.
struct Share {
    glm::dvec3 direction{0};
    double angle = 0;
    /// For tangents: 1, or -1 where the texture is mirrored, or 0 where the triangle has no area in it.
    int side = 0;
};

void sum_groups(Fan& fan, std::span<const Share> shares, std::vector<glm::dvec3>& sums) {
    sums.assign(shares.size(), glm::dvec3(0));
    for (std::size_t i = 0; i < shares.size(); ++i) sums[fan.group_of(i)] += shares[i].direction * shares[i].angle;
}

Share tangent_share(const Subset& subset, const std::vector<Vec2>& uvs, const Corner& corner) {
    const auto [own, next, previous] = corner.vertices;
    // Bakers count v upwards.
    const auto step_to = [&, from = uvs[own]](std::uint32_t to) {
        return glm::dvec2(double{uvs[to][0]} - from[0], double{from[1]} - uvs[to][1]);
    };
    const glm::dvec2 first = step_to(next), second = step_to(previous);
    const double area = first.x * second.y - first.y * second.x;
    if (area == 0) return {};
    const auto [a, b] = edges_of(subset, corner);
    const glm::dvec3 normal = to_vector(subset.normals[own]), along_u = (a * second.y - b * first.y) / area;
    return {unit(flatten(along_u, normal)), angle_between(flatten(a, normal), flatten(b, normal)), area > 0 ? 1 : -1};
}

/// Where the UVs give no direction, any in the surface will do.
Vec4 to_tangent(const glm::dvec3& sum, const glm::dvec3& normal, int side) {
    constexpr double least_length = 1e-12;
    const glm::dvec3 axis = std::abs(normal.x) < 0.9 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const auto [x, y, z] = to_floats(unit(flatten(glm::length(sum) > least_length ? sum : axis, normal)));
    return {x, y, z, side < 0 ? -1.0F : 1.0F};
}

} // namespace

void normalize_directions(Subset& subset) {
    for (Vec3& normal : subset.normals) normal = normalized(normal);
    for (Vec4& tangent : subset.tangents) {
        const Vec3 along = normalized({tangent[0], tangent[1], tangent[2]});
        tangent = along == Vec3{} ? Vec4{} : Vec4{along[0], along[1], along[2], tangent[3] < 0 ? -1.0F : 1.0F};
    }
}

void make_normals(Mesh& mesh, double crease_degrees) {
    std::vector<Subset*> subsets;
    std::vector<VertexKeys> keys;
    for (Subset& subset : mesh.subsets) {
        if (!has_gaps(subset.normals, subset)) continue;
        subsets.push_back(&subset);
        keys.push_back(VertexKeys{subset.positions.size()}.add(subset.positions));
    }
    const double least_cosine = portable_cos_pi(crease_degrees / 180) - crease_tolerance;
    std::vector<Share> shares;
    std::vector<glm::dvec3> sums;
    fill_from_fans<Vec3>(subsets, keys, &Subset::normals, [&](Fan& fan, std::span<Vec3> normals) {
        shares.clear();
        for (const Corner& corner : fan.corners) {
            const auto [a, b] = edges_of(*subsets[corner.place.list], corner);
            shares.push_back({unit(glm::cross(a, b)), angle_between(a, b)});
        }
        fan.group([&](auto a, auto b) { return glm::dot(shares[a].direction, shares[b].direction) >= least_cosine; });
        sum_groups(fan, shares, sums);
        for (std::size_t i = 0; i < normals.size(); ++i) {
            normals[i] = to_floats(unit(sums[fan.group_of(i)]));
            if (normals[i] == Vec3{}) normals[i] = {0, 1, 0};
        }
    });
}

void make_tangents(Mesh& mesh, std::span<const int> uv_sets) {
    std::vector<Subset*> subsets;
    std::vector<int> sets;
    std::vector<VertexKeys> keys;
    for (std::size_t i = 0; i < uv_sets.size(); ++i) {
        Subset& subset = mesh.subsets[i];
        if (uv_sets[i] == none || !has_gaps(subset.tangents, subset)) continue;
        subsets.push_back(&subset);
        sets.push_back(uv_sets[i]);
        keys.push_back(VertexKeys{subset.positions.size()}
                           .add(subset.positions)
                           .add(subset.normals)
                           .add(subset.uv_sets[uv_sets[i]]));
    }
    std::vector<Share> shares;
    std::vector<glm::dvec3> sums;
    fill_from_fans<Vec4>(subsets, keys, &Subset::tangents, [&](Fan& fan, std::span<Vec4> tangents) {
        shares.clear();
        for (const Corner& corner : fan.corners) {
            const Subset& subset = *subsets[corner.place.list];
            shares.push_back(tangent_share(subset, subset.uv_sets[sets[corner.place.list]], corner));
        }
        // Mirrored triangles never mix with the others. One with no side takes that of the first group to reach it.
        fan.group([&](auto a, auto b) {
            int &left = shares[fan.group_of(a)].side, &right = shares[fan.group_of(b)].side;
            if (left * right < 0) return false;
            left = right = left != 0 ? left : right;
            return true;
        });
        sum_groups(fan, shares, sums);
        for (std::size_t i = 0; i < tangents.size(); ++i) {
            const Corner& corner = fan.corners[i];
            const glm::dvec3 normal = to_vector(subsets[corner.place.list]->normals[corner.vertices[0]]);
            tangents[i] = to_tangent(sums[fan.group_of(i)], normal, shares[fan.group_of(i)].side);
        }
    });
}

} // namespace smelt::model

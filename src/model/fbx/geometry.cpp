// Corners are welded first, as bare numbers, and the vertices' attributes are gathered afterwards, so that each list is
// made once and at its final size.

#include "model/fbx/geometry.hpp"

#include "model/math.hpp"
#include "model/polygon.hpp"

#include <algorithm>
#include <map>

namespace smelt::model::fbx {
namespace {

/// Keeps the tip of a cone with a million sides from taking quadratic time. The mesh compiler welds what is left.
constexpr int longest_search = 16;

struct Piece {
    Origin origin;
    std::vector<std::uint32_t> indices;
    /// By vertex, a corner that has its attributes.
    std::vector<std::uint32_t> corners;
};

class Welder {
public:
    Welder(const Polygons& polygons, const Attributes& attributes)
        : polygons_(polygons), newest_(polygons.point_count(), none) {
        for (const Attribute* attribute : {&attributes.normals, &attributes.tangents, &attributes.bitangents}) {
            if (*attribute) compared_.push_back(attribute);
        }
        for (const Attribute& set : attributes.uv_sets) compared_.push_back(&set);
        for (const Attribute& set : attributes.color_sets) compared_.push_back(&set);
    }

    void add_polygon(std::size_t polygon, Piece& piece) {
        const std::uint32_t start = polygons_.starts[polygon], end = polygons_.starts[polygon + 1];
        if (end - start == 3) {
            for (std::uint32_t corner = start; corner < end; ++corner)
                piece.indices.push_back(vertex_of(corner, piece));
            return;
        }
        outline_.clear();
        vertices_.clear();
        triangles_.clear();
        for (std::uint32_t corner = start; corner < end; ++corner) {
            outline_.push_back(polygons_.position(corner));
            vertices_.push_back(vertex_of(corner, piece));
        }
        triangulate(outline_, triangles_);
        for (const std::uint32_t corner : triangles_) piece.indices.push_back(vertices_[corner]);
    }

private:
    /// A vertex, in its control point's list.
    struct Entry {
        std::int32_t older;
        std::int32_t slot;
        std::uint32_t vertex;
    };

    bool are_alike(std::uint32_t a, std::uint32_t b) const {
        for (const Attribute* attribute : compared_) {
            const float *first = attribute->at(a), *second = attribute->at(b);
            if (first != second && !std::equal(first, first + attribute->width, second)) return false;
        }
        return true;
    }

    std::uint32_t vertex_of(std::uint32_t corner, Piece& piece) {
        std::int32_t& newest = newest_[polygons_.corners[corner]];
        for (int at = newest, tries = 0; at != none && tries < longest_search; at = entries_[at].older, ++tries) {
            const Entry& entry = entries_[at];
            if (entry.slot == piece.origin.slot && are_alike(piece.corners[entry.vertex], corner)) return entry.vertex;
        }
        entries_.push_back({newest, piece.origin.slot, static_cast<std::uint32_t>(piece.corners.size())});
        newest = static_cast<std::int32_t>(entries_.size() - 1);
        piece.corners.push_back(corner);
        return entries_.back().vertex;
    }

    const Polygons& polygons_;
    std::vector<const Attribute*> compared_;
    /// By control point.
    std::vector<std::int32_t> newest_;
    std::vector<Entry> entries_;
    std::vector<Vec3> outline_;
    std::vector<std::uint32_t> vertices_;
    std::vector<std::uint32_t> triangles_;
};

/// By material slot.
std::map<std::int32_t, Piece> weld(const Object& object, const Polygons& polygons, const Attributes& attributes) {
    constexpr std::size_t most_slots = 1 << 16;
    const PolygonNumbers slots(object["LayerElementMaterial"], "Materials");
    Welder welder(polygons, attributes);
    std::map<std::int32_t, Piece> pieces;
    Piece* piece = nullptr;
    for (std::size_t polygon = 0; polygon < polygons.size(); ++polygon) {
        if (polygons.starts[polygon + 1] - polygons.starts[polygon] < 3) continue;
        const std::int32_t slot = std::max(slots[polygon], 0);
        if (!piece || piece->origin.slot != slot)
            piece = &pieces.try_emplace(slot, Piece{{slot, polygon}}).first->second;
        if (pieces.size() > most_slots) object.fail(no_record, "has more materials than any model can use");
        welder.add_polygon(polygon, *piece);
    }
    return pieces;
}

template <typename Make>
auto gather(std::span<const std::uint32_t> corners, const Make& make) {
    std::vector<std::invoke_result_t<Make, std::uint32_t>> items(corners.size());
    std::ranges::transform(corners, items.begin(), make);
    return items;
}

glm::dvec3 direction_at(const Attribute& attribute, std::uint32_t corner) {
    const float* numbers = attribute.at(corner);
    const glm::dvec3 direction(numbers[0], numbers[1], numbers[2]);
    const double length = glm::length(direction);
    return length > 0 ? direction * (1 / length) : direction;
}

Vec4 tangent_at(const Attributes& attributes, std::uint32_t corner) {
    const glm::dvec3 tangent = direction_at(attributes.tangents, corner);
    const glm::dvec3 unmirrored = glm::cross(direction_at(attributes.normals, corner), tangent);
    const auto [x, y, z] = to_floats(tangent);
    return {x, y, z, glm::dot(unmirrored, direction_at(attributes.bitangents, corner)) < 0 ? -1.0F : 1.0F};
}

Subset make_subset(Piece& piece, const Polygons& polygons, const Attributes& attributes) {
    const std::vector<std::uint32_t> corners = std::move(piece.corners);
    piece.origin.points = gather(corners, [&](std::uint32_t corner) { return polygons.corners[corner]; });
    Subset subset{.indices = std::move(piece.indices),
                  .positions = gather(corners, [&](std::uint32_t corner) { return polygons.position(corner); })};
    if (attributes.normals) {
        subset.normals =
            gather(corners, [&](std::uint32_t corner) { return to_floats(direction_at(attributes.normals, corner)); });
    }
    if (attributes.tangents) {
        subset.tangents = gather(corners, [&](std::uint32_t corner) { return tangent_at(attributes, corner); });
    }
    for (const Attribute& set : attributes.uv_sets) {
        subset.uv_sets.push_back(gather(corners, [&](std::uint32_t corner) {
            const float* uv = set.at(corner);
            return Vec2{uv[0], 1 - uv[1]};
        }));
    }
    for (const Attribute& set : attributes.color_sets) {
        subset.color_sets.push_back(gather(corners, [&](std::uint32_t corner) {
            const float* color = set.at(corner);
            return Vec4{color[0], color[1], color[2], color[3]};
        }));
    }
    return subset;
}

} // namespace

Geometry read_geometry(const Object& object, const ImportHost& host) {
    const Polygons polygons = read_polygons(object);
    if (polygons.corners.empty()) return {};
    const Attributes attributes = read_attributes(object, polygons, host);
    Geometry geometry{.mesh = {.name = object.name}, .point_count = polygons.point_count()};
    for (const Attribute& set : attributes.uv_sets) geometry.uv_set_names.push_back(set.name);
    for (auto& [slot, piece] : weld(object, polygons, attributes)) {
        geometry.mesh.subsets.push_back(make_subset(piece, polygons, attributes));
        geometry.origins.push_back(std::move(piece.origin));
    }
    return geometry;
}

} // namespace smelt::model::fbx

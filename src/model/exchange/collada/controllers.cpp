#include "model/exchange/collada/controllers.hpp"

#include "base/text.hpp"
#include "model/exchange/collada/transforms.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange::collada {
namespace {

/// Twice what a mesh can keep. Every vertex takes as much room as the one with the most.
constexpr std::size_t most_influences = 16;

Morph make_morph(const Geometry& base, const Geometry& target, std::size_t part, bool is_relative) {
    const Subset& subset = base.mesh.subsets[part];
    const Origin& origin = base.origins[part];
    // Normals belong to corners, so they correspond only if the faces do.
    const bool has_normals =
        !subset.normals.empty() && target.origins.size() == base.origins.size() &&
        !target.mesh.subsets[part].normals.empty() &&
        target.origins[part].corners.vertex_of_corner.size() == origin.corners.vertex_of_corner.size();
    const auto offset = [&](const Vec3& from, const Vec3& to) {
        return is_relative ? to : to_floats(to_vector(to) - to_vector(from));
    };
    Morph morph;
    for (std::uint32_t vertex = 0; vertex < subset.positions.size(); ++vertex) {
        const Vec3 move = offset(subset.positions[vertex], target.points.read<3>(origin.points[vertex]));
        Vec3 turn{};
        if (has_normals) {
            const auto twin = target.origins[part].corners.vertex_of_corner[origin.corners.corner_of_vertex[vertex]];
            turn = offset(subset.normals[vertex], target.mesh.subsets[part].normals[twin]);
        }
        if (move == Vec3{} && turn == Vec3{}) continue;
        morph.vertices.push_back(vertex);
        morph.positions.push_back(move);
        if (has_normals) morph.normals.push_back(turn);
    }
    return morph;
}

struct Influence {
    std::uint16_t joint = 0;
    float weight = 0;
};

using Influences = std::vector<Influence>;

/// By point. The joint -1, and a point with no weights, go to the anchor.
std::vector<Influences> read_influences(Document& document, Element table, SkinJoints& joints) {
    const Element weight_input = required_input(table, "WEIGHT");
    const Source weights = document.numbers(weight_input);
    const std::size_t joint_offset = size_attribute(required_input(table, "JOINT"), "offset", 0),
                      weight_offset = size_attribute(weight_input, "offset", 1);
    if (std::max(joint_offset, weight_offset) >= widest_corner) throw Error("an input's offset is out of range");
    std::vector<std::int64_t> indices(std::max(joint_offset, weight_offset) + 1);
    const auto anchor = static_cast<std::uint16_t>(joints.names.size());

    std::vector<Influences> points;
    Scanner counts(table.child_value("vcount")), pairs(table.child_value("v"));
    for (std::string_view count = counts.any_word(); !count.empty(); count = counts.any_word()) {
        Influences& point = points.emplace_back();
        for (std::int64_t left = to_integer(count); left > 0; --left) {
            for (std::int64_t& index : indices) index = to_integer(pairs.any_word());
            const std::int64_t joint = indices[joint_offset];
            const Influence influence{
                joint == -1 ? anchor : static_cast<std::uint16_t>(checked_index(joint, joints.names.size(), "joint")),
                weights.at(checked_index(indices[weight_offset], weights.count, "weight"), 0)};
            if (influence.weight > 0) point.push_back(influence);
        }
        if (point.empty()) point.push_back({anchor, 1});
        std::ranges::stable_sort(point, std::greater(), &Influence::weight);
        point.resize(std::min(point.size(), most_influences));
    }
    if (!pairs.any_word().empty()) throw Error("<v> has more indices than <vcount> calls for");
    return points;
}

void set_weights(Subset& subset, const Origin& origin, const std::vector<Influences>& points, SkinJoints& joints) {
    std::size_t width = 0;
    for (const std::uint32_t point : origin.points) width = std::max(width, points[point].size());
    subset.influences = static_cast<int>(width);
    for (const std::uint32_t point : origin.points) {
        for (const auto [joint, weight] : points[point]) {
            subset.joints.push_back(joint);
            subset.weights.push_back(weight);
            joints.has_anchor |= joint == joints.names.size();
        }
        subset.joints.resize(subset.joints.size() + width - points[point].size());
        subset.weights.resize(subset.joints.size());
    }
}

} // namespace

void apply_morph(Document& document, Element morph, Geometry& geometry) {
    const Element targets = morph.child("targets");
    const std::vector<std::string_view> ids = document.names(required_input(targets, "MORPH_TARGET"));
    const Source weights = document.numbers(required_input(targets, "MORPH_WEIGHT"));
    if (weights.count < ids.size()) throw Error("a morph doesn't have a weight for each target");
    for (std::size_t i = 0; i < ids.size(); ++i) {
        const Element element = document.find("geometry", ids[i]);
        if (!element) throw Error(fmt::format("the morph target {} isn't in the file", quote(ids[i])));
        const Geometry target = read_geometry(document, element);
        if (target.points.count != geometry.points.count) {
            throw Error(fmt::format("the morph target {} has {} vertices where {} belong", quote(ids[i]),
                                    target.points.count, geometry.points.count));
        }
        geometry.mesh.targets.push_back({target.mesh.name, weights.at(i, 0)});
        for (std::size_t part = 0; part < geometry.origins.size(); ++part) {
            document.count_vertices(geometry.origins[part].points.size());
            geometry.mesh.subsets[part].morphs.push_back(
                make_morph(geometry, target, part, attribute(morph, "method") == "RELATIVE"));
        }
    }
}

SkinJoints apply_skin(Document& document, Element skin, Geometry& geometry) {
    SkinJoints joints{.names = document.names(required_input(skin.child("joints"), "JOINT"))};
    if (joints.names.size() >= most_joints) throw Error(fmt::format("a skin has more than {} joints", most_joints - 1));
    const Source matrices = document.numbers(required_input(skin.child("joints"), "INV_BIND_MATRIX"), 16);
    if (matrices.count < joints.names.size()) {
        throw Error(fmt::format("a skin names {} and has bind matrices for {}", count_of(joints.names.size(), "joint"),
                                matrices.count),
                    "a joint's name may have a space in it, which Collada forbids");
    }
    for (std::size_t i = 0; i < joints.names.size(); ++i) {
        joints.inverse_binds.push_back(to_floats(glm::transpose(to_matrix(matrices.read<16>(i)))));
    }

    const Element table = skin.child("vertex_weights");
    const auto points = document.within(table, [&] { return read_influences(document, table, joints); });
    if (points.size() < geometry.points.count) {
        throw Error(
            fmt::format("a skin has weights for {} of its mesh's {} vertices", points.size(), geometry.points.count));
    }
    for (std::size_t part = 0; part < geometry.origins.size(); ++part) {
        set_weights(geometry.mesh.subsets[part], geometry.origins[part], points, joints);
    }
    if (const Element shape = skin.child("bind_shape_matrix"); !content(shape).empty())
        transform_mesh(geometry.mesh, to_matrix(read_step(shape, Step::Kind::Matrix)));
    return joints;
}

} // namespace smelt::model::exchange::collada

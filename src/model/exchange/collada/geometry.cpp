#include "model/exchange/collada/geometry.hpp"

#include "base/text.hpp"
#include "model/math.hpp"

#include <fmt/core.h>

#include <limits>
#include <numeric>

namespace smelt::model::exchange::collada {
namespace {

struct Input {
    Element element;
    /// Which of a corner's indices it uses.
    std::size_t offset = 0;
    std::size_t set = 0;
};

/// VERTEX stands for all the inputs of <vertices>.
std::vector<Input> list_inputs(Element primitive, Element vertices) {
    std::vector<Input> inputs;
    for (const Element input : primitive.children("input")) {
        const std::size_t offset = size_attribute(input, "offset", 0);
        if (offset >= widest_corner) throw Error(fmt::format("a corner has more than {} indices", widest_corner));
        if (attribute(input, "semantic") != "VERTEX") {
            inputs.push_back({input, offset, size_attribute(input, "set", 0)});
            continue;
        }
        for (const Element shared : vertices.children("input")) inputs.push_back({shared, offset});
    }
    if (inputs.size() > widest_corner) throw Error(fmt::format("a mesh has more than {} inputs", widest_corner));
    std::ranges::stable_sort(inputs, {}, &Input::set);
    return inputs;
}

/// Exporters write -1 for a corner that lacks an attribute.
constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

void append_indices(Element list, Indices& indices) {
    Scanner text(list.child_value());
    for (std::string_view word = text.any_word(); !word.empty(); word = text.any_word()) {
        const std::int64_t index = to_integer(word);
        if (index < -1 || index >= absent) throw Error(fmt::format("an index is out of range: {}", index));
        indices.push_back(static_cast<std::uint32_t>(index));
    }
}

/// Corners, and how many of them each polygon, fan or strip has.
struct Runs {
    Indices corners;
    Indices sizes;
};

Runs read_runs(Document& document, Element primitive, std::size_t width) {
    Runs runs;
    for (const Element child : primitive.children()) {
        if (is(child, "ph"))
            document.warn("polygons have holes, which are filled in; triangulate them before exporting");
        const Element list = is(child, "ph") ? child.child("p") : child;
        if (!is(list, "p")) continue;
        const std::size_t before = runs.corners.size();
        append_indices(list, runs.corners);
        if (runs.corners.size() % width != 0) throw Error("a <p> ends in the middle of a corner");
        runs.sizes.push_back((runs.corners.size() - before) / width);
    }
    const std::size_t corner_count = runs.corners.size() / width;
    if (is(primitive, "triangles")) runs.sizes.assign(corner_count / 3, 3);
    if (is(primitive, "polylist")) {
        runs.sizes.clear();
        append_indices(primitive.child("vcount"), runs.sizes);
    }
    const std::size_t needed = std::accumulate(runs.sizes.begin(), runs.sizes.end(), std::size_t{0});
    if (needed != corner_count)
        throw Error(
            fmt::format("<{}> has {} where {} belong", primitive.name(), count_of(corner_count, "corner"), needed));
    const std::size_t declared = size_attribute(primitive, "count", 0);
    // Exporters disagree on whether strips and fans are counted whole or by the triangle.
    if (declared > (is(primitive, "tristrips") || is(primitive, "trifans") ? corner_count : runs.sizes.size()))
        throw Error(fmt::format("<{}> declares {} and has {}", primitive.name(), declared, runs.sizes.size()));
    return runs;
}

Indices unroll(const Indices& vertices, const Indices& sizes, bool as_fans) {
    Indices triangles, run;
    std::size_t first = 0;
    for (const std::uint32_t size : sizes) {
        run.clear();
        for (std::uint32_t i = 1; as_fans && i + 1 < size; ++i) run.insert(run.end(), {0, i, i + 1});
        if (!as_fans) unroll_strip(size, run);
        for (const std::uint32_t i : run) triangles.push_back(vertices[first + i]);
        first += size;
    }
    return triangles;
}

/// Looks up the attributes of a primitive's vertices.
struct Gatherer {
    Document& document;
    const Indices& corners;
    const Indices& corner_of_vertex;
    std::size_t width = 1;

    Indices indices(std::size_t offset) const {
        Indices found(corner_of_vertex.size());
        std::ranges::transform(corner_of_vertex, found.begin(),
                               [&](auto corner) { return corners[corner * width + offset]; });
        return found;
    }

    template <std::size_t Size>
    auto values(const Input& input, std::string_view what, std::array<float, Size> fallback = {}) const {
        const Source source = document.numbers(input.element, Size == 3 ? 3 : 1);
        std::vector<std::array<float, Size>> found;
        found.reserve(corner_of_vertex.size());
        for (const std::uint32_t index : indices(input.offset)) {
            found.push_back(index == absent ? fallback
                                            : source.read(checked_index(index, source.count, what), fallback));
        }
        return found;
    }
};

/// Collada's binormal points along rising v, which is where a scene's bitangent points too.
std::vector<Vec4> join_tangents(const std::vector<Vec3>& normals, const std::vector<Vec3>& tangents,
                                const std::vector<Vec3>& binormals) {
    std::vector<Vec4> joined;
    for (std::size_t i = 0; i < std::min({normals.size(), tangents.size(), binormals.size()}); ++i) {
        const auto [x, y, z] = tangents[i];
        const double side =
            glm::dot(glm::cross(to_vector(normals[i]), to_vector(tangents[i])), to_vector(binormals[i]));
        joined.push_back({x, y, z, side < 0 ? -1.0F : 1.0F});
    }
    return joined;
}

void read_attributes(const Gatherer& gather, const std::vector<Input>& inputs, Subset& subset, Origin& origin) {
    std::vector<Vec3> tangents, binormals;
    for (const Input& input : inputs) {
        const std::string_view semantic = attribute(input.element, "semantic");
        if (semantic == "NORMAL" && subset.normals.empty()) subset.normals = gather.values<3>(input, "normal");
        if (semantic == "TEXTANGENT" && tangents.empty()) tangents = gather.values<3>(input, "tangent");
        if (semantic == "TEXBINORMAL" && binormals.empty()) binormals = gather.values<3>(input, "binormal");
        if (semantic == "COLOR") subset.color_sets.push_back(gather.values<4>(input, "colour", {1, 1, 1, 1}));
        if (semantic == "TEXCOORD" || semantic == "UV") {
            for (Vec2& uv : subset.uv_sets.emplace_back(gather.values<2>(input, "texture coordinate")))
                uv[1] = 1 - uv[1];
            origin.uv_sets.push_back(input.set);
        }
    }
    subset.tangents = join_tangents(subset.normals, tangents, binormals);
}

void read_primitive(Document& document, Element primitive, Element vertices, Geometry& geometry) {
    if (!primitive.child("input") && size_attribute(primitive, "count", 0) == 0) return;
    const std::size_t point_offset = size_attribute(required_input(primitive, "VERTEX"), "offset", 0);
    const std::vector<Input> inputs = list_inputs(primitive, vertices);
    const std::size_t width = std::ranges::max(inputs, {}, &Input::offset).offset + 1;
    const Runs runs = read_runs(document, primitive, width);

    Origin origin{.symbol = std::string(attribute(primitive, "material")), .corners = weld(runs.corners, width)};
    const Gatherer gather{document, runs.corners, origin.corners.corner_of_vertex, width};
    origin.points = gather.indices(point_offset);
    document.count_vertices(origin.points.size());
    Subset subset;
    for (const std::uint32_t point : origin.points) {
        const std::int64_t index = point == absent ? -1 : std::int64_t{point};
        subset.positions.push_back(geometry.points.read<3>(checked_index(index, geometry.points.count, "vertex")));
    }
    read_attributes(gather, inputs, subset, origin);

    const Indices& corners = origin.corners.vertex_of_corner;
    subset.indices = is(primitive, "tristrips") || is(primitive, "trifans")
                         ? unroll(corners, runs.sizes, is(primitive, "trifans"))
                         : triangulate_all(corners, runs.sizes, subset.positions);
    if (subset.indices.empty()) return;
    geometry.mesh.subsets.push_back(std::move(subset));
    geometry.origins.push_back(std::move(origin));
}

} // namespace

Geometry read_geometry(Document& document, Element element) {
    constexpr std::array<std::string_view, 5> surfaces{"triangles", "polylist", "polygons", "tristrips", "trifans"};
    Geometry geometry{.mesh = {.name = name_of(element)}};
    const Element mesh = element.child("mesh"), vertices = mesh.child("vertices");
    if (!mesh) document.warn(fmt::format("the geometry {} is no mesh, and is left out", quote(name_of(element))));
    if (!mesh.first_child()) return geometry;

    geometry.points = document.within(mesh, [&] { return document.numbers(required_input(vertices, "POSITION"), 3); });
    for (const Element child : mesh.children()) {
        if (is(child, "lines") || is(child, "linestrips"))
            document.warn(fmt::format("the lines of {} are left out", quote(name_of(element))));
        if (std::ranges::count(surfaces, child.name()) > 0)
            document.within(child, [&] { read_primitive(document, child, vertices, geometry); });
    }
    return geometry;
}

} // namespace smelt::model::exchange::collada

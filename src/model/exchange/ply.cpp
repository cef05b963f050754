// What the tables of a PLY file mean.

#include "model/exchange/formats.hpp"
#include "model/exchange/ply_table.hpp"
#include "model/exchange/polygons.hpp"
#include "model/exchange/shading.hpp"
#include "model/names.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace smelt::model::exchange {
namespace {

using ply::Element;
using ply::Row;
using Names = std::initializer_list<std::string_view>;

/// The first property that goes by any of these names, or `none`.
int find_column(const Element& element, Names names, bool is_list = false) {
    const auto found = std::ranges::find_if(element.properties, [&](const ply::Property& property) {
        return property.length_type.has_value() == is_list && std::ranges::count(names, property.name) > 0;
    });
    return found == element.properties.end() ? none : static_cast<int>(found - element.properties.begin());
}

/// Properties that make up a vector.
template <std::size_t Size>
struct Columns {
    std::array<int, Size> indices{};

    explicit operator bool() const { return std::ranges::count(indices, none) == 0; }

    std::array<float, Size> read(const Row& row) const {
        std::array<float, Size> vector{};
        for (std::size_t i = 0; i < Size; ++i) vector[i] = static_cast<float>(row[indices[i]].front());
        return vector;
    }
};

class ColorColumns {
public:
    explicit ColorColumns(const Element& element)
        : element_(element), indices_{find_column(element, {"red", "r", "diffuse_red"}),
                                      find_column(element, {"green", "g", "diffuse_green"}),
                                      find_column(element, {"blue", "b", "diffuse_blue"}),
                                      find_column(element, {"alpha", "a", "diffuse_alpha"})} {}

    explicit operator bool() const { return std::count(indices_.begin(), indices_.end() - 1, none) == 0; }

    Vec4 read(const Row& row) const {
        Vec4 color{1, 1, 1, 1};
        for (std::size_t i = 0; i < color.size(); ++i) {
            if (indices_[i] == none) continue;
            const ply::Type type = element_.properties[indices_[i]].type;
            const float full = type >= ply::Type::Float32 ? 1 : type == ply::Type::Uint16 ? 65535 : 255;
            color[i] = static_cast<float>(row[indices_[i]].front()) / full;
        }
        return linear_from_srgb(color);
    }

private:
    const Element& element_;
    std::array<int, 4> indices_;
};

struct Vertices {
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    std::vector<Vec2> uvs;
    std::vector<Vec4> colors;
};

struct Faces {
    Indices corners;
    Indices sizes;
    /// By corner, where the faces have their own.
    std::vector<Vec2> uvs;
    std::vector<Vec4> colors;
};

Vec2 flip_v(const Vec2& uv) {
    return {uv[0], 1 - uv[1]};
}

Vertices read_vertices(ply::Reader& reader, const Element& element) {
    const auto column = [&](Names names) { return find_column(element, names); };
    const Columns<3> position{{column({"x"}), column({"y"}), column({"z"})}};
    const Columns<3> normal{{column({"nx", "normal_x"}), column({"ny", "normal_y"}), column({"nz", "normal_z"})}};
    const Columns<2> uv{{column({"s", "u", "texture_s", "texture_u"}), column({"t", "v", "texture_t", "texture_v"})}};
    const ColorColumns color(element);
    if (!position) throw Error("the vertices don't have x, y and z");
    Vertices vertices;
    reader.read_rows(element, [&](const Row& row) {
        vertices.positions.push_back(position.read(row));
        if (normal) vertices.normals.push_back(normal.read(row));
        if (uv) vertices.uvs.push_back(flip_v(uv.read(row)));
        if (color) vertices.colors.push_back(color.read(row));
    });
    return vertices;
}

std::uint32_t to_index(double value, std::size_t vertex_count) {
    constexpr double beyond_any_index = 1e18;
    if (value != std::floor(value) || std::abs(value) > beyond_any_index)
        throw Error(fmt::format("{} is no vertex index", value));
    return checked_index(static_cast<std::int64_t>(value), vertex_count, "vertex");
}

int find_index_list(const Element& element) {
    const int list = find_column(element, {"vertex_indices", "vertex_index"}, true);
    if (list == none) throw Error(fmt::format("{} has no list called 'vertex_indices'", quote(element.name)));
    return list;
}

void read_faces(ply::Reader& reader, const Element& element, std::size_t vertex_count, Faces& faces) {
    const int list = find_index_list(element), uvs = find_column(element, {"texcoord"}, true);
    const ColorColumns color(element);
    reader.read_rows(element, [&](const Row& row) {
        const std::size_t size = row[list].size();
        if (color) {
            faces.colors.resize(faces.corners.size(), {1, 1, 1, 1});
            faces.colors.insert(faces.colors.end(), size, color.read(row));
        }
        if (uvs != none && !row[uvs].empty()) {
            if (row[uvs].size() != 2 * size) throw Error("a face doesn't have two texture coordinates for each corner");
            faces.uvs.resize(faces.corners.size());
            for (std::size_t i = 0; i < size; ++i) {
                faces.uvs.push_back(
                    flip_v({static_cast<float>(row[uvs][2 * i]), static_cast<float>(row[uvs][2 * i + 1])}));
            }
        }
        for (const double index : row[list]) faces.corners.push_back(to_index(index, vertex_count));
        faces.sizes.push_back(size);
    });
}

/// An index of -1 ends one strip and starts the next.
void read_strips(ply::Reader& reader, const Element& element, std::size_t vertex_count, Faces& faces) {
    const int list = find_index_list(element);
    reader.read_rows(element, [&](const Row& row) {
        for (std::span<const double> rest = row[list]; !rest.empty();) {
            const auto length = static_cast<std::size_t>(std::ranges::find(rest, -1) - rest.begin());
            Indices triangles;
            unroll_strip(length, triangles);
            for (const std::uint32_t i : triangles) faces.corners.push_back(to_index(rest[i], vertex_count));
            faces.sizes.insert(faces.sizes.end(), triangles.size() / 3, 3);
            rest = rest.subspan(std::min(length + 1, rest.size()));
        }
    });
}

template <typename T>
void spread(std::vector<T>& attribute, const Indices& corners) {
    if (attribute.empty()) return;
    std::vector<T> by_corner(corners.size());
    std::ranges::transform(corners, by_corner.begin(), [&](std::uint32_t vertex) { return attribute[vertex]; });
    attribute = std::move(by_corner);
}

/// Gives each corner a vertex of its own, to hold what the faces say.
void split_corners(Vertices& vertices, Faces& faces) {
    const std::size_t count = faces.corners.size();
    spread(vertices.positions, faces.corners);
    spread(vertices.normals, faces.corners);
    spread(vertices.uvs, faces.corners);
    spread(vertices.colors, faces.corners);
    if (!faces.uvs.empty()) (vertices.uvs = std::move(faces.uvs)).resize(count);
    if (!faces.colors.empty()) (vertices.colors = std::move(faces.colors)).resize(count, {1, 1, 1, 1});
    std::iota(faces.corners.begin(), faces.corners.end(), 0);
}

Subset read_subset(ply::Reader& reader, const ImportHost& host) {
    const auto vertex_element = std::ranges::find(reader.elements(), "vertex", &Element::name);
    if (vertex_element == reader.elements().end()) throw Error("the file has no vertices");
    Vertices vertices;
    Faces faces;
    for (const Element& element : reader.elements()) {
        if (element.count == 0) continue;
        if (&element == &*vertex_element) {
            vertices = read_vertices(reader, element);
        } else if (element.name == "face") {
            read_faces(reader, element, vertex_element->count, faces);
        } else if (element.name == "tristrips") {
            read_strips(reader, element, vertex_element->count, faces);
        } else {
            host.warn(fmt::format("the element {} is left out", quote(element.name)));
            reader.read_rows(element, [](const Row&) {});
        }
    }
    if (!faces.uvs.empty() || !faces.colors.empty()) split_corners(vertices, faces);

    Subset subset{.indices = triangulate_all(faces.corners, faces.sizes, vertices.positions),
                  .positions = std::move(vertices.positions),
                  .normals = std::move(vertices.normals)};
    if (subset.indices.empty()) throw Error("the file has no faces", "a point cloud must be made into a mesh first");
    if (!vertices.uvs.empty()) subset.uv_sets.push_back(std::move(vertices.uvs));
    if (!vertices.colors.empty()) subset.color_sets.push_back(std::move(vertices.colors));
    return subset;
}

} // namespace

bool is_ply(ByteView file) {
    return is_keyword(Scanner(opening_of(file)).any_word(), "ply");
}

Scene read_ply(ByteView file, const ImportHost& host) {
    ply::Reader reader(file);
    Subset subset = read_subset(reader, host);
    Scene scene;
    if (!reader.textures().empty()) {
        if (reader.textures().size() > 1) host.warn("the file names several textures, and only the first is used");
        const std::string image = add_image(scene, {.paths = {reader.textures().front()}});
        Material& material = scene.materials.emplace_back(Material{.body = plain_material()});
        material.body.textures["base_color"] = {.texture = {image}, .preset = preset_of("base_color")};
        subset.material = 0;
    }
    add_mesh_node(scene, "", std::move(subset));
    return scene;
}

} // namespace smelt::model::exchange

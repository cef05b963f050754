#include "model/fbx/polygons.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::model::fbx {
namespace {

/// What a layer has one item for.
enum class Mapping { Unknown, Corner, Point, Polygon, Whole };

struct LayerKind {
    std::string_view record;
    std::string_view values;
    std::string_view indices;
    std::size_t width;
    /// For a corner that was never painted or mapped.
    float blank = 0;
};

constexpr LayerKind normal_layer{"LayerElementNormal", "Normals", "NormalsIndex", 3};
constexpr LayerKind tangent_layer{"LayerElementTangent", "Tangents", "TangentsIndex", 3};
constexpr LayerKind bitangent_layer{"LayerElementBinormal", "Binormals", "BinormalsIndex", 3};
constexpr LayerKind uv_layer{"LayerElementUV", "UV", "UVIndex", 2};
constexpr LayerKind color_layer{"LayerElementColor", "Colors", "ColorIndex", 4, 1};

Mapping mapping_of(const Record& layer, std::size_t items, const Polygons& polygons) {
    const std::string_view name = layer["MappingInformationType"].value().text;
    if (name == "ByPolygonVertex") return Mapping::Corner;
    if (name == "ByVertice" || name == "ByVertex" || name == "ByControlPoint") return Mapping::Point;
    // Some old exporters say this when they mean corners.
    if (name == "ByPolygon") return items == polygons.corners.size() ? Mapping::Corner : Mapping::Polygon;
    return name == "AllSame" ? Mapping::Whole : Mapping::Unknown;
}

/// By corner, the position of its item in the layer's list.
std::vector<std::int32_t> items_of_corners(Mapping mapping, const Polygons& polygons) {
    if (mapping == Mapping::Point) return polygons.corners;
    std::vector<std::int32_t> items(polygons.corners.size());
    for (std::size_t polygon = 0; mapping == Mapping::Polygon && polygon < polygons.size(); ++polygon) {
        std::fill(items.begin() + polygons.starts[polygon], items.begin() + polygons.starts[polygon + 1], polygon);
    }
    return items;
}

class LayerReader {
public:
    LayerReader(const Object& geometry, const Polygons& polygons, const ImportHost& host)
        : geometry_(geometry), polygons_(polygons), host_(host) {}

    /// In the order of their numbers.
    std::vector<Attribute> read_all(const LayerKind& kind, std::size_t most) const {
        std::vector<const Record*> layers;
        for (const Record& record : *geometry_.record) {
            if (record.name == kind.record) layers.push_back(&record);
        }
        std::ranges::stable_sort(layers, {}, [](const Record* layer) { return layer->value().integer; });
        std::vector<Attribute> attributes;
        for (const Record* layer : layers) {
            if (attributes.size() == most) {
                if (most > 1)
                    warn(fmt::format("has more than {} sets of '{}'; the rest are left out", most, kind.values));
                break;
            }
            if (Attribute attribute = read(*layer, kind)) attributes.push_back(std::move(attribute));
        }
        return attributes;
    }

    Attribute read_first(const LayerKind& kind) const {
        std::vector<Attribute> all = read_all(kind, 1);
        return all.empty() ? Attribute() : std::move(all.front());
    }

private:
    void warn(const std::string& problem) const { host_.warn(fmt::format("mesh '{}' {}", geometry_.name, problem)); }

    bool covers(Mapping mapping, std::size_t items) const {
        if (mapping == Mapping::Corner) return items >= polygons_.corners.size();
        if (mapping == Mapping::Point) return items > static_cast<std::size_t>(std::ranges::max(polygons_.corners));
        if (mapping == Mapping::Polygon) return items >= polygons_.size();
        return mapping == Mapping::Whole;
    }

    Attribute read(const Record& layer, const LayerKind& kind) const {
        Attribute attribute{layer.unescape(layer["Name"].value().text), kind.width,
                            layer[kind.values].numbers<float>()};
        if (attribute.values.size() < kind.width) return {};
        if (layer["ReferenceInformationType"].value().text != "Direct") {
            attribute.indices = layer[kind.indices].numbers<std::int32_t>();
        }
        const std::size_t items =
            attribute.indices.empty() ? attribute.values.size() / kind.width : attribute.indices.size();
        const Mapping mapping = mapping_of(layer, items, polygons_);
        if (!covers(mapping, items)) {
            warn(fmt::format("has '{}' that don't fit its polygons; they are left out", kind.values));
            return {};
        }
        mend_values(attribute, kind);
        check_indices(attribute, kind, layer[kind.indices]);
        if (mapping == Mapping::Corner) return attribute;

        std::vector<std::int32_t> by_corner = items_of_corners(mapping, polygons_);
        if (!attribute.indices.empty()) {
            for (std::int32_t& item : by_corner) item = attribute.indices[item];
        }
        attribute.indices = std::move(by_corner);
        return attribute;
    }

    /// Exporters write NaN for the normals and tangents of triangles without area.
    void mend_values(Attribute& attribute, const LayerKind& kind) const {
        const auto is_broken = [](float number) { return !std::isfinite(number); };
        if (std::ranges::none_of(attribute.values, is_broken)) return;
        std::ranges::replace_if(attribute.values, is_broken, kind.blank);
        warn(fmt::format("has '{}' that are NaN or infinite; they become {}", kind.values, kind.blank));
    }

    void check_indices(Attribute& attribute, const LayerKind& kind, const Record& where) const {
        const std::size_t count = attribute.values.size() / kind.width;
        for (std::int32_t& index : attribute.indices) {
            if (static_cast<std::size_t>(index) < count) continue;
            if (index != -1) {
                geometry_.fail(where, fmt::format("has an index out of range in '{}': {}, with {} to choose from",
                                                  kind.indices, index, count));
            }
            attribute.values.resize(count * kind.width);
            attribute.values.resize((count + 1) * kind.width, kind.blank);
            index = static_cast<std::int32_t>(count);
        }
    }

    const Object& geometry_;
    const Polygons& polygons_;
    const ImportHost& host_;
};

} // namespace

Polygons read_polygons(const Object& geometry) {
    const Record &points = geometry["Vertices"], &corners = geometry["PolygonVertexIndex"];
    Polygons polygons{points.numbers<float>(), corners.numbers<std::int32_t>(), {0}};
    if (polygons.points.size() % 3 != 0) geometry.fail(points, "has positions that aren't three numbers each");
    if (!std::ranges::all_of(polygons.points, [](float number) { return std::isfinite(number); })) {
        geometry.fail(points, "has a position that is NaN or infinite");
    }
    if (polygons.corners.size() > most_vertices) {
        geometry.fail(corners, fmt::format("has more than {} corners", most_vertices));
    }
    const std::size_t point_count = polygons.point_count();
    for (std::uint32_t corner = 0; corner < polygons.corners.size(); ++corner) {
        std::int32_t& point = polygons.corners[corner];
        // A polygon's last corner has its bits inverted.
        if (point < 0 || corner + 1 == polygons.corners.size()) polygons.starts.push_back(corner + 1);
        if (point < 0) point = ~point;
        if (static_cast<std::size_t>(point) < point_count) continue;
        geometry.fail(corners,
                      fmt::format("has a vertex index out of range: {}, with {} to choose from", point, point_count));
    }
    return polygons;
}

Attributes read_attributes(const Object& geometry, const Polygons& polygons, const ImportHost& host) {
    const LayerReader reader(geometry, polygons, host);
    Attributes attributes{.normals = reader.read_first(normal_layer),
                          .uv_sets = reader.read_all(uv_layer, most_uv_sets),
                          .color_sets = reader.read_all(color_layer, most_color_sets)};
    if (!attributes.normals) {
        attributes.normals = normals_from_smoothing(geometry, polygons);
        return attributes;
    }
    // Without its bitangent, a tangent doesn't say whether the texture is mirrored.
    attributes.bitangents = reader.read_first(bitangent_layer);
    if (attributes.bitangents) attributes.tangents = reader.read_first(tangent_layer);
    return attributes;
}

PolygonNumbers::PolygonNumbers(const Record& layer, std::string_view array)
    : numbers_(layer[array].numbers<std::int32_t>()) {
    if (numbers_.empty() || layer["MappingInformationType"].value().text == "AllSame") numbers_.resize(1);
}

} // namespace smelt::model::fbx

#pragma once

// A mesh as the file has it: control points, polygons whose corners name them, and layers of attributes.

#include "model/fbx/document.hpp"
#include "model/importer.hpp"

namespace smelt::model::fbx {

struct Polygons {
    std::vector<float> points;
    /// Each corner's control point.
    std::vector<std::int32_t> corners;
    /// Each polygon's first corner, and then the number of corners.
    std::vector<std::uint32_t> starts;

    std::size_t size() const { return starts.size() - 1; }
    std::size_t point_count() const { return points.size() / 3; }
    Vec3 position(std::size_t corner) const {
        const float* point = &points[3 * static_cast<std::size_t>(corners[corner])];
        return {point[0], point[1], point[2]};
    }
};

/// Some numbers for every corner.
struct Attribute {
    std::string name;
    std::size_t width = 0;
    std::vector<float> values;
    /// By corner; empty where corners have their own values, in order.
    std::vector<std::int32_t> indices;

    explicit operator bool() const { return !values.empty(); }
    const float* at(std::size_t corner) const { return &values[width * (indices.empty() ? corner : indices[corner])]; }
};

struct Attributes {
    Attribute normals;
    Attribute tangents;
    Attribute bitangents;
    std::vector<Attribute> uv_sets;
    std::vector<Attribute> color_sets;
};

/// These throw Error at an index that is out of range.
Polygons read_polygons(const Object& geometry);
Attributes read_attributes(const Object& geometry, const Polygons& polygons, const ImportHost& host);

/// From smoothing groups or hard edges; empty if the mesh has neither.
Attribute normals_from_smoothing(const Object& geometry, const Polygons& polygons);

/// A layer that numbers polygons, such as by material.
class PolygonNumbers {
public:
    PolygonNumbers(const Record& layer, std::string_view array);

    /// A list that ends early goes on with its last number.
    std::int32_t operator[](std::size_t polygon) const { return numbers_[std::min(polygon, numbers_.size() - 1)]; }

private:
    std::vector<std::int32_t> numbers_;
};

} // namespace smelt::model::fbx

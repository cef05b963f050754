#pragma once

#include "base/settings.hpp"

namespace smelt::model {

/// A number of bits that leaves the choice to Smelt.
constexpr int automatic_bits = 0;
constexpr int float_bits = 32;

/// The settings of `mesh_options`, checked against each other.
struct MeshOptions {
    /// Throws Error if they don't agree.
    explicit MeshOptions(const Settings& settings);

    bool normals = false;
    bool tangents = false;
    std::size_t uv_sets = 0;
    std::size_t color_sets = 0;
    bool tangents_need_normal_map;
    bool remake_normals;
    bool remake_tangents;
    double crease_angle;
    int max_weights;
    std::vector<std::string> collision;
    bool merge_static;

    std::vector<double> lod_ratios;
    std::vector<double> lod_errors;
    std::vector<double> lod_ranges;
    bool lod_keep_borders;

    int position_bits;
    int normal_bits;
    int uv_bits;
    int color_bits;
    int weight_bits;
    bool compress;
    bool meshlets;
    std::size_t meshlet_vertices;
    std::size_t meshlet_triangles;

    std::size_t generated_levels() const { return std::max(lod_ratios.size(), lod_errors.size()); }
};

} // namespace smelt::model

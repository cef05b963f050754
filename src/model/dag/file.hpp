#pragma once

// A .dag file as it is stored. Its texts are views of the file's bytes.

#include "base/error.hpp"
#include "model/math.hpp"

namespace smelt::model::dag {

constexpr int deepest_nesting = 1000;

using Triple = std::array<std::uint32_t, 3>;

struct Face {
    Triple points;
    std::uint32_t smoothing_groups;
    /// In its node's list of materials.
    std::uint16_t slot;
};

/// Values that the corners of faces pick by indices of their own.
struct Channel {
    /// Zero where the file has fewer numbers.
    std::vector<Vec3> values;
    /// By face.
    std::vector<Triple> corners;
};

struct Bone {
    std::uint16_t node_id;
    /// Where it was in the world when the mesh was bound to it.
    glm::dmat4 bind;
};

/// Every index in it is in range.
struct Geometry {
    std::vector<Vec3> points;
    std::vector<Face> faces;
    /// Zero is the colours, and the others are UV sets.
    std::map<int, Channel> channels;
    std::optional<Channel> normals;
    std::vector<Bone> bones;
    /// For each bone, one for each point.
    std::vector<float> weights;
};

struct FileNode {
    std::string_view name;
    /// Comes before its children.
    int parent = none;
    std::uint16_t id = 0xFFFF;
    bool is_renderable = false;
    glm::dmat4 local{1};
    std::string_view script;
    std::vector<std::uint16_t> materials;
    std::optional<Geometry> geometry;
    /// What else it holds, such as "a light"; empty if nothing.
    std::string_view left_out;
};

struct FileMaterial {
    /// Blue, green, red.
    using Color = std::array<std::uint8_t, 3>;

    std::string_view name;
    Color diffuse{}, specular{}, emissive{};
    float specular_power = 0;
    bool is_two_sided = false;
    /// By slot. An index past the file's list means none.
    std::vector<std::uint16_t> textures;
    std::string_view shader;
    std::string_view script;
};

struct File {
    std::vector<std::string_view> textures;
    std::vector<FileMaterial> materials;
    std::vector<FileNode> nodes;
};

bool is_dag(ByteView bytes);

/// Throws Error if it is cut short or damaged.
File read_file(ByteView bytes);

} // namespace smelt::model::dag

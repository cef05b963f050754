#pragma once

// Reads CRYENGINE's files by their documented offsets. It shares no code with the library, and throws
// std::runtime_error at anything that the formats don't allow.

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace smelt::test::cry {

using File = std::vector<std::uint8_t>;
using Numbers = std::vector<double>;

struct Block {
    unsigned type = 0, version = 0;
    int id = 0;
    bool swapped = false;
    File data;

    std::uint32_t number(std::size_t at, std::size_t size) const;
    int i32(std::size_t at) const { return static_cast<int>(number(at, 4)); }
    Numbers floats(std::size_t at, std::size_t count) const;
    std::string text(std::size_t at) const;
};

std::vector<Block> blocks_of(const File& file, unsigned type = 0);
std::uint32_t crc32(const std::string& text);

struct Mesh {
    struct Subset {
        int first_index, indices, first_vertex, vertices, material;
    };

    std::vector<Numbers> positions, normals, uvs, tangents, bones, weights;
    std::vector<std::uint32_t> indices;
    std::size_t index_size = 0;
    std::vector<Subset> subsets;
    Numbers box;
};

struct Bone {
    std::string name;
    int parent;
    /// Three rows of four.
    Numbers to_bone, to_world;
};

struct Geometry {
    std::string material;
    std::vector<std::string> sub_materials;
    std::vector<Block> nodes;
    std::vector<Mesh> meshes;
    std::vector<Bone> bones;
};

Geometry parse_geometry(const File& file);

struct Track {
    int format = 0;
    Numbers times;
    std::vector<Numbers> keys;

    /// Linear, and normalised for rotations.
    Numbers at(double frame) const;
    bool operator==(const Track&) const = default;
};

struct Joint {
    Track rotation, position, scale;

    bool operator==(const Joint&) const = default;
};

/// By controller id, with positions in metres.
using Clip = std::map<std::uint32_t, Joint>;

/// An .i_caf or a .caf.
Clip parse_clip(const File& file);
std::map<std::string, Clip> parse_database(const File& file);

double distance(const Numbers& a, const Numbers& b);
/// In radians, between two rotations.
double angle(const Numbers& a, const Numbers& b);

} // namespace smelt::test::cry

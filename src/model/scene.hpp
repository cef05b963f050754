#pragma once

// What every importer gives: plain data in metres, Y up, right-handed. Its conventions are glTF's: triangles wind
// counter-clockwise, v grows downwards, colours are linear, and lights and cameras face along their node's -Z.

#include "material/material.hpp"

#include <optional>

namespace smelt::model {

using Vec2 = std::array<float, 2>;
using Vec3 = std::array<float, 3>;
using Vec4 = std::array<float, 4>;
/// x, y, z, w.
using Quat = std::array<float, 4>;
/// Column by column.
using Mat4 = std::array<float, 16>;

/// An index that points at nothing.
constexpr int none = -1;

/// Limits that keep a damaged or hostile file from taking the machine's memory.
constexpr std::size_t most_nodes = 1 << 20;
constexpr std::size_t most_joints = 1 << 16;
constexpr std::size_t most_vertices = 1 << 28;
constexpr std::size_t most_uv_sets = 8;
constexpr std::size_t most_color_sets = 8;

/// Scales, then rotates, then moves.
struct Transform {
    Vec3 translation{};
    Quat rotation{0, 0, 0, 1};
    Vec3 scale{1, 1, 1};

    bool operator==(const Transform&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.translation, self.rotation, self.scale); }
};

/// What artists attach to a node, by name.
using Properties = std::map<std::string, material::Parameter>;

/// Between which distances from a node, in metres, something is drawn.
struct Detail {
    /// Zero is the finest.
    int level = 0;
    float nearest = 0;
    /// Zero for no limit.
    float farthest = 0;

    bool operator==(const Detail&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.level, self.nearest, self.farthest); }
};

struct Node {
    std::string name;
    /// Comes before its children.
    int parent = none;
    Transform local;
    /// A bone, whether or not a skin uses it.
    bool is_joint = false;
    /// Nodes that share a mesh are instances of it.
    int mesh = none;
    /// With a skin, the node's own transform doesn't move its mesh.
    int skin = none;
    int light = none;
    int camera = none;
    /// Makes it and all below it one level of its parent's LOD group.
    std::optional<Detail> detail;
    Properties properties;

    bool operator==(const Node&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.name, self.parent, self.local, self.is_joint, self.mesh, self.skin, self.light, self.camera,
                     self.detail, self.properties);
    }
};

/// How one morph target moves some of a subset's vertices.
struct Morph {
    /// Ascending.
    std::vector<std::uint32_t> vertices;
    /// An offset for each of those. `normals` may be empty.
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;

    bool operator==(const Morph&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.vertices, self.positions, self.normals); }
};

/// The triangles of a mesh that share a material. They needn't be welded. Each attribute is empty, or has an item for
/// every position.
struct Subset {
    int material = none;
    std::vector<std::uint32_t> indices;
    std::vector<Vec3> positions;
    std::vector<Vec3> normals;
    /// The bitangent is cross(normal, xyz) * w.
    std::vector<Vec4> tangents;
    std::vector<std::vector<Vec2>> uv_sets;
    std::vector<std::vector<Vec4>> color_sets;
    /// How many `joints` and `weights` each vertex has. Joints count in the skin's list. Weights are in any order, and
    /// needn't sum to one.
    int influences = 0;
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    /// One for each of the mesh's targets.
    std::vector<Morph> morphs;

    bool operator==(const Subset&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.material, self.indices, self.positions, self.normals, self.tangents, self.uv_sets,
                     self.color_sets, self.influences, self.joints, self.weights, self.morphs);
    }
};

struct MorphTarget {
    std::string name;
    float default_weight = 0;

    bool operator==(const MorphTarget&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.name, self.default_weight); }
};

struct Mesh {
    std::string name;
    std::vector<Subset> subsets;
    std::vector<MorphTarget> targets;

    bool operator==(const Mesh&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.name, self.subsets, self.targets); }
};

/// A vertex lands at the weighted sum of world(joint) * inverse_bind * position.
struct Skin {
    /// Nodes.
    std::vector<int> joints;
    std::vector<Mat4> inverse_binds;

    bool operator==(const Skin&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.joints, self.inverse_binds); }
};

/// As glTF's KHR_lights_punctual.
struct Light {
    enum class Kind { Directional, Point, Spot };

    Kind kind = Kind::Point;
    Vec3 color{1, 1, 1};
    float intensity = 1;
    /// Zero for no limit.
    float range = 0;
    /// From the axis, in radians.
    float inner_angle = 0;
    float outer_angle = 0.7853982F;

    bool operator==(const Light&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.kind, self.color, self.intensity, self.range, self.inner_angle, self.outer_angle);
    }
};

struct Camera {
    bool orthographic = false;
    /// The whole vertical angle in radians or, if orthographic, the whole height.
    float height = 1;
    /// Width over height; zero leaves it to the window.
    float aspect = 0;
    float near_plane = 0.1F;
    /// Zero for no limit.
    float far_plane = 0;

    bool operator==(const Camera&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.orthographic, self.height, self.aspect, self.near_plane, self.far_plane);
    }
};

/// Importers fill the slots and parameters that docs/models.md lists. A slot's texture is an image's name.
struct Material {
    std::string name;
    material::Material body;

    bool operator==(const Material&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.name, self.body); }
};

struct Image {
    /// Unique in the scene, as `add_image` makes it. It has no extension.
    std::string name;
    /// As the file wrote them, the likeliest first. They may be absolute, and from another system.
    std::vector<std::string> paths;
    /// An image file that the model holds itself.
    Bytes embedded;

    bool operator==(const Image&) const = default;
    static auto fields(auto& self, auto& visit) { return visit(self.name, self.paths, self.embedded); }
};

struct Track {
    enum class Path { Translation, Rotation, Scale, Weights };
    enum class Interpolation { Step, Linear, Cubic };

    int node = none;
    Path path = Path::Translation;
    Interpolation interpolation = Interpolation::Linear;
    /// In seconds from the clip's start, ascending.
    std::vector<float> times;
    /// For each key: 3 or 4 numbers, or one for each morph target. A cubic key has three such values: the tangent
    /// before it, itself, and the tangent after it.
    std::vector<float> values;

    std::size_t values_per_key() const { return interpolation == Interpolation::Cubic ? 3 : 1; }
    std::size_t width() const { return values.size() / (times.size() * values_per_key()); }

    bool operator==(const Track&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.node, self.path, self.interpolation, self.times, self.values);
    }
};

struct Clip {
    std::string name;
    /// Where it lay on the source's timeline, and how long it is, in seconds.
    double start = 0;
    double duration = 0;
    /// Frames a second; zero where the source has none.
    double rate = 0;
    std::vector<Track> tracks;

    bool operator==(const Clip&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.name, self.start, self.duration, self.rate, self.tracks);
    }
};

struct Scene {
    std::vector<Node> nodes;
    std::vector<Mesh> meshes;
    std::vector<Skin> skins;
    std::vector<Light> lights;
    std::vector<Camera> cameras;
    std::vector<Material> materials;
    std::vector<Image> images;
    std::vector<Clip> clips;

    bool operator==(const Scene&) const = default;
    static auto fields(auto& self, auto& visit) {
        return visit(self.nodes, self.meshes, self.skins, self.lights, self.cameras, self.materials, self.images,
                     self.clips);
    }
};

} // namespace smelt::model

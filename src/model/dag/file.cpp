#include "model/dag/file.hpp"

#include "base/byte_io.hpp"
#include "model/exchange/polygons.hpp"

#include <fmt/core.h>

namespace smelt::model::dag {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

constexpr std::string_view magic = "DAG\x1A";

enum class SceneTag { End = 0, Node = 1, Material = 2, Textures = 3 };
enum class NodeTag { Transform = 1, Data = 2, Script = 3, Object = 4, Materials = 5, Children = 7 };
enum class ObjectTag { Mesh = 1, BigMesh = 2, Light = 3, Skin = 4, Splines = 5, Normals = 7, Morphs = 10 };

template <typename Tag>
std::pair<Tag, ByteReader> read_chunk(ByteReader& in) {
    ByteReader body(in.take(in.read<uint32_t>()));
    const auto tag = body.read<Tag>();
    return {tag, body};
}

/// The engine's texts end at a zero.
std::string_view read_text(ByteReader& in, std::size_t length) {
    const std::string_view text = as_text(in.take(length));
    return text.substr(0, text.find('\0'));
}

std::string_view read_short_text(ByteReader& in) {
    return read_text(in, in.read<uint8_t>());
}

/// Each item takes `size` bytes, which are known to be there before any memory is taken.
template <typename Read>
auto read_each(ByteReader& in, std::uint64_t count, std::size_t size, const Read& read) {
    ByteReader items(in.take(count * size));
    std::vector<decltype(read(items))> all;
    all.reserve(count);
    while (all.size() < count) all.push_back(read(items));
    return all;
}

template <typename T>
std::vector<T> read_array(ByteReader& in, std::uint64_t count) {
    return read_each(in, count, sizeof(T), [](ByteReader& item) { return item.read<T>(); });
}

glm::dmat4 read_matrix(ByteReader& in) {
    glm::dmat4 matrix;
    for (int column = 0; column < 4; ++column) matrix[column] = {to_vector(in.read<Vec3>()), column == 3 ? 1 : 0};
    return matrix;
}

template <typename Index>
Triple read_triple(ByteReader& in, std::size_t count, std::string_view what) {
    Triple triple;
    for (uint32_t& index : triple) index = exchange::checked_index(in.read<Index>(), count, what);
    return triple;
}

template <typename Index>
Channel read_channel(ByteReader& in, std::size_t count, std::size_t width, std::size_t faces, std::string_view what) {
    if (width == 0) throw Error(fmt::format("a {} has no numbers", what));
    Channel channel;
    channel.values = read_each(in, count, width * sizeof(float), [&](ByteReader& item) {
        Vec3 value{};
        std::memcpy(value.data(), item.take(width * sizeof(float)).data(),
                    std::min(width * sizeof(float), sizeof value));
        return value;
    });
    // Without values, the indices mean nothing.
    const std::size_t limit = count == 0 ? SIZE_MAX : count;
    channel.corners = read_each(in, faces, 3 * sizeof(Index),
                                [&](ByteReader& item) { return read_triple<Index>(item, limit, what); });
    return channel;
}

template <typename Index>
Geometry read_mesh(ByteReader& in) {
    Geometry mesh;
    mesh.points = read_array<Vec3>(in, in.read<Index>());
    constexpr std::size_t face_size = 3 * sizeof(Index) + sizeof(uint32_t) + sizeof(uint16_t);
    const std::size_t faces = in.read<Index>();
    if (faces > most_vertices / 3) throw Error(fmt::format("a mesh has more than {} faces", most_vertices / 3));
    mesh.faces = read_each(in, faces, face_size, [&](ByteReader& item) {
        return Face{read_triple<Index>(item, mesh.points.size(), "vertex"), item.read<uint32_t>(),
                    item.read<uint16_t>()};
    });
    for (int left = in.read<uint8_t>(); left > 0; --left) {
        const std::size_t count = in.read<Index>();
        const auto [width, id] = in.read<std::array<uint8_t, 2>>();
        Channel channel = read_channel<Index>(in, count, width, faces, id == 0 ? "colour" : "texture coordinate");
        if (count > 0) mesh.channels[id] = std::move(channel);
    }
    return mesh;
}

void read_normals(ByteReader& in, Geometry& mesh) {
    const auto count = in.read<uint32_t>();
    if (count > 0) mesh.normals = read_channel<uint32_t>(in, count, 3, mesh.faces.size(), "normal");
}

void read_skin(ByteReader& in, Geometry& mesh) {
    constexpr std::size_t bone_size = sizeof(uint16_t) + 4 * sizeof(Vec3);
    mesh.bones = read_each(in, in.read<uint16_t>(), bone_size,
                           [](ByteReader& item) { return Bone{item.read<uint16_t>(), read_matrix(item)}; });
    if (mesh.bones.empty()) return;
    const std::size_t points = in.read<uint32_t>();
    if (points != mesh.points.size())
        throw Error(fmt::format("the skin has weights for {} vertices, and its mesh {}", points, mesh.points.size()));
    mesh.weights = read_array<float>(in, mesh.bones.size() * points);
}

void read_object(ByteReader& in, FileNode& node) {
    while (in.remaining() > 0) {
        auto [tag, body] = read_chunk<ObjectTag>(in);
        if (tag == ObjectTag::Skin && !node.geometry) throw Error("there is a skin with no mesh before it");
        switch (tag) {
        case ObjectTag::Mesh: node.geometry = read_mesh<uint16_t>(body); break;
        case ObjectTag::BigMesh: node.geometry = read_mesh<uint32_t>(body); break;
        case ObjectTag::Skin: read_skin(body, *node.geometry); break;
        case ObjectTag::Normals:
            if (node.geometry) read_normals(body, *node.geometry);
            break;
        case ObjectTag::Light: node.left_out = "a light"; break;
        case ObjectTag::Splines: node.left_out = "splines"; break;
        case ObjectTag::Morphs: node.left_out = "morph targets"; break;
        }
    }
}

void read_node_data(ByteReader& in, FileNode& node) {
    constexpr uint32_t renderable = 1;
    node.id = in.read<uint16_t>();
    in.take(sizeof(uint16_t)); // The number of children, which their chunks tell too.
    node.is_renderable = (in.read<uint32_t>() & renderable) != 0;
    node.name = read_text(in, in.remaining());
}

void read_node(ByteReader& in, int parent, int depth, std::vector<FileNode>& nodes) {
    if (depth > deepest_nesting) throw Error(fmt::format("nodes are nested more than {} deep", deepest_nesting));
    if (nodes.size() == most_nodes) throw Error(fmt::format("the model has more than {} nodes", most_nodes));
    const int position = static_cast<int>(nodes.size());
    FileNode& node = nodes.emplace_back(FileNode{.parent = parent});

    // Chunks come in any order. These wait, so that messages have the name, and `node` stays where it is.
    std::vector<ByteReader> objects, families;
    while (in.remaining() > 0) {
        auto [tag, body] = read_chunk<NodeTag>(in);
        switch (tag) {
        case NodeTag::Transform: node.local = read_matrix(body); break;
        case NodeTag::Data: read_node_data(body, node); break;
        case NodeTag::Script: node.script = read_text(body, body.remaining()); break;
        case NodeTag::Materials: node.materials = read_array<uint16_t>(body, body.remaining() / 2); break;
        case NodeTag::Object: objects.push_back(body); break;
        case NodeTag::Children: families.push_back(body); break;
        }
    }
    try {
        for (ByteReader& object : objects) read_object(object, node);
    } catch (const Error& error) {
        throw Error(fmt::format("node '{}': {}", node.name, error.what()));
    }
    for (ByteReader& children : families) {
        while (children.remaining() > 0) {
            auto [tag, body] = read_chunk<SceneTag>(children);
            if (tag == SceneTag::Node) read_node(body, position, depth + 1, nodes);
        }
    }
}

FileMaterial read_material(ByteReader& in) {
    constexpr uint32_t two_sided = 1, has_all_slots = 0x80000000;
    constexpr std::size_t slots = 16, old_slots = 8, reserved_bytes = 16;
    FileMaterial material{.name = read_short_text(in)};
    in.take(sizeof(FileMaterial::Color)); // Ambient.
    for (auto* color : {&material.diffuse, &material.specular, &material.emissive})
        *color = in.read<FileMaterial::Color>();
    material.specular_power = in.read<float>();
    const auto flags = in.read<uint32_t>();
    material.is_two_sided = (flags & two_sided) != 0;
    material.textures = read_array<uint16_t>(in, slots);
    if ((flags & has_all_slots) == 0) material.textures.resize(old_slots);
    in.take(reserved_bytes);
    material.shader = read_short_text(in);
    material.script = read_text(in, in.remaining());
    return material;
}

} // namespace

bool is_dag(ByteView bytes) {
    return as_text(bytes).starts_with(magic);
}

File read_file(ByteView bytes) {
    if (!is_dag(bytes)) throw Error("this is no DAG file: it doesn't start with \"DAG\"");
    ByteReader whole(bytes.subspan(magic.size()));
    ByteReader in = read_chunk<uint32_t>(whole).second;
    File file;
    while (in.remaining() > 0) {
        auto [tag, body] = read_chunk<SceneTag>(in);
        if (tag == SceneTag::End) break;
        if (tag == SceneTag::Node) read_node(body, none, 0, file.nodes);
        if (tag == SceneTag::Material) file.materials.push_back(read_material(body));
        if (tag != SceneTag::Textures) continue;
        file.textures.resize(body.read<uint16_t>());
        for (std::string_view& path : file.textures) path = read_short_text(body);
    }
    if (file.nodes.empty()) throw Error("the file has no root node");
    return file;
}

} // namespace smelt::model::dag

#include "dagor_models/dag_writer.hpp"

namespace smelt::test {
namespace {

using std::uint16_t;
using std::uint32_t;
using std::uint8_t;

std::string short_text(const std::string& text) {
    return raw(static_cast<uint8_t>(text.size())) + text;
}

template <typename T>
std::string raw_list(const std::vector<T>& items) {
    return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)};
}

/// The children come before the data, since any order is allowed.
std::string node_chunk(const DagNode& node) {
    std::string children;
    for (const DagNode& child : node.children) children += node_chunk(child);
    return chunk(1, chunk(7, children) + chunk(4, node.object) + chunk(99, "unknown") +
                        chunk(2, raw(node.id, static_cast<uint16_t>(node.children.size()), node.flags) + node.name) +
                        chunk(1, raw(node.matrix)) + chunk(3, node.script) + chunk(5, raw_list(node.materials)));
}

std::string material_chunk(const DagMaterial& material) {
    std::array<uint16_t, 24> slots{};
    for (int i = 0; i < 16; ++i) slots[i] = material.textures.contains(i) ? material.textures.at(i) : 0xFFFF;
    const std::array<uint8_t, 12> colors{9, 9, 9, 0, 0, 255};
    return chunk(2, short_text(material.name) + raw(colors, 0.0F, material.flags, slots) + short_text("simple") +
                        material.script);
}

} // namespace

std::string chunk(uint32_t tag, const std::string& body) {
    return raw(static_cast<uint32_t>(body.size() + 4), tag) + body;
}

DagMatrix moved(float x, float y, float z) {
    return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {x, y, z}}};
}

DagMatrix swapped(float x, float y, float z) {
    return {{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}, {x, y, z}}};
}

std::string mesh_chunk(const std::vector<Vec3>& points, const std::vector<DagFace>& faces,
                       const std::vector<DagChannel>& channels, bool is_big) {
    const auto number = [&](std::size_t value) { return raw(value).substr(0, is_big ? 4 : 2); };
    const auto corners = [&](const DagFace& face) {
        return number(face.points[0]) + number(face.points[1]) + number(face.points[2]);
    };
    std::string body = number(points.size()) + raw_list(points) + number(faces.size());
    for (const DagFace& face : faces) body += corners(face) + raw(face.smoothing, face.slot);
    body += raw(static_cast<uint8_t>(channels.size()));
    for (const auto& [id, width, values] : channels) {
        body += number(values.size() / width) + raw(width, id) + raw_list(values);
        for (const DagFace& face : faces) body += corners(face);
    }
    return chunk(is_big ? 2 : 1, body);
}

std::string triangle_chunk() {
    return mesh_chunk({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{{0, 1, 2}}}, {{.values = {0, 0, 1, 0, 0, 1}}});
}

std::string skin_chunk(const std::vector<std::pair<uint16_t, DagMatrix>>& bones, const std::vector<float>& weights) {
    std::string body = raw(static_cast<uint16_t>(bones.size()));
    for (const auto& [id, matrix] : bones) body += raw(id, matrix);
    return chunk(4, body + raw(static_cast<uint32_t>(weights.size() / bones.size())) + raw_list(weights));
}

std::string dag_file(const std::vector<DagNode>& top, const std::vector<DagMaterial>& materials,
                     const std::vector<std::string>& textures) {
    std::string names = raw(static_cast<uint16_t>(textures.size()));
    for (const std::string& texture : textures) names += short_text(texture);
    std::string body = chunk(3, names);
    for (const DagMaterial& material : materials) body += material_chunk(material);
    body += node_chunk({.children = top, .script = "", .id = 0xFFFF}) + chunk(0, "");
    return "DAG\x1A" + chunk(0x1A474144, body);
}

} // namespace smelt::test

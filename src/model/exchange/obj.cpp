// Makes a scene of Wavefront's OBJ.

#include "base/portable_math.hpp"
#include "model/exchange/formats.hpp"
#include "model/exchange/mtl.hpp"
#include "model/exchange/obj_file.hpp"
#include "model/exchange/scanner.hpp"
#include "model/math.hpp"

#include <unordered_map>

namespace smelt::model::exchange {
namespace {

using namespace obj;

bool has_any(const Part& part, Attribute attribute) {
    for (std::size_t i = attribute; i < part.corners.size(); i += corner_width) {
        if (part.corners[i] != absent) return true;
    }
    return false;
}

Vec3 unit_or_zero(const glm::dvec3& vector) {
    return glm::length(vector) > 0 ? to_floats(glm::normalize(vector)) : Vec3{};
}

/// Makes the normals that faces lack: flat outside any smoothing group, and inside one shared by all that meet at a
/// vertex, each counting as much as its angle there.
class Smoother {
public:
    explicit Smoother(File& file) : file_(file), first_made_(file.normals.size()) {}

    void add(Part& part) {
        std::span<std::uint32_t> rest = part.corners;
        for (std::size_t face = 0; face < part.sizes.size(); ++face) {
            const auto corners = rest.first(part.sizes[face] * corner_width);
            if (corners[Normal] == absent) add_face(corners, part.smoothing[face]);
            rest = rest.subspan(corners.size());
        }
    }

    void finish() {
        for (Vec3& normal : std::span(file_.normals).subspan(first_made_)) normal = unit_or_zero(to_vector(normal));
    }

private:
    void add_face(std::span<std::uint32_t> corners, std::uint32_t group) {
        const std::size_t size = corners.size() / corner_width;
        const auto position = [&](std::size_t i) { return corners[i % size * corner_width + Position]; };
        const auto edge = [&](std::size_t from, std::size_t to) {
            return to_vector(file_.positions[position(to)]) - to_vector(file_.positions[position(from)]);
        };
        glm::dvec3 area(0);
        for (std::size_t i = 1; i + 1 < size; ++i) area += glm::cross(edge(0, i), edge(0, i + 1));
        const Vec3 normal = unit_or_zero(area);

        if (group == 0) file_.normals.push_back(normal);
        for (std::size_t i = 0; i < size; ++i) {
            const std::size_t index = group == 0 ? file_.normals.size() - 1 : shared_normal(position(i), group);
            corners[i * corner_width + Normal] = index;
            if (group == 0 || normal == Vec3{}) continue;
            const glm::dvec3 ahead = edge(i, i + 1), behind = edge(i, i + size - 1);
            const double angle = portable_atan2_pi(glm::length(glm::cross(ahead, behind)), glm::dot(ahead, behind));
            file_.normals[index] = to_floats(to_vector(file_.normals[index]) + to_vector(normal) * angle);
        }
    }

    std::uint32_t shared_normal(std::uint32_t position, std::uint64_t group) {
        const auto [entry, is_new] = shared_.try_emplace(group << 32 | position, file_.normals.size());
        if (is_new) file_.normals.emplace_back();
        return entry->second;
    }

    File& file_;
    std::size_t first_made_;
    std::unordered_map<std::uint64_t, std::uint32_t> shared_;
};

/// A file that says nothing of smoothing leaves it to the mesh's settings.
void make_missing_normals(File& file) {
    Smoother smoother(file);
    for (Part& part : file.parts) {
        if (file.has_smoothing || has_any(part, Normal)) smoother.add(part);
    }
    smoother.finish();
}

Subset make_subset(const File& file, const Part& part) {
    const Welded welded = weld(part.corners, corner_width);
    const auto gather = [&]<typename T>(const std::vector<T>& items, Attribute attribute) {
        std::vector<T> gathered(welded.corner_of_vertex.size());
        std::ranges::transform(welded.corner_of_vertex, gathered.begin(), [&](std::size_t corner) {
            const std::uint32_t index = part.corners[corner * corner_width + attribute];
            return index == absent ? T{} : items[index];
        });
        return gathered;
    };
    Subset subset{.material = part.material, .positions = gather(file.positions, Position)};
    if (has_any(part, Normal)) subset.normals = gather(file.normals, Normal);
    if (has_any(part, Uv)) subset.uv_sets.push_back(gather(file.uvs, Uv));
    if (!file.colors.empty()) subset.color_sets.push_back(gather(file.colors, Position));
    subset.indices = triangulate_all(welded.vertex_of_corner, part.sizes, subset.positions);
    return subset;
}

} // namespace

/// OBJ has no signature, so this looks for a vertex with only OBJ's statements before it.
bool is_obj(ByteView file) {
    constexpr std::array<std::string_view, 8> openers{"mtllib", "usemtl", "o", "g", "s", "vt", "vn", "f"};
    Scanner text(opening_of(file), {.comments = true, .continuations = true});
    for (;; text.rest_of_line()) {
        const std::string_view word = text.any_word();
        if (is_keyword(word, "v")) return as_number(text.word()) && as_number(text.word()) && as_number(text.word());
        if (std::ranges::none_of(openers, [&](std::string_view opener) { return is_keyword(word, opener); }))
            return false;
    }
}

Scene read_obj(ByteView file, const ImportHost& host) {
    Scene scene;
    File parsed = parse(text_of(file), scene, host);
    if (parsed.parts.empty())
        throw Error("the file has no faces", "it may be truncated, or hold only points or curves");
    make_missing_normals(parsed);
    add_mtl_materials(scene, parsed.materials, parsed.libraries, host);
    for (Part& part : parsed.parts) {
        Node& node = scene.nodes[part.node];
        if (node.mesh == none) {
            node.mesh = static_cast<int>(scene.meshes.size());
            scene.meshes.push_back({.name = node.name});
        }
        scene.meshes[node.mesh].subsets.push_back(make_subset(parsed, part));
        part = {};
    }
    return scene;
}

} // namespace smelt::model::exchange

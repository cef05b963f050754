#include "dialects/cryengine/models/geometry/bones.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

using model::none;
using std::int32_t;

constexpr std::uint16_t version = 0x800;
constexpr std::size_t header_size = 32, physics_size = 104, matrix_size = 48, name_size = 256, bone_size = 584;

void write_matrix(FieldWriter& out, const glm::dmat4& matrix) {
    for (int row = 0; row < 3; ++row) out.put<float>(matrix[0][row], matrix[1][row], matrix[2][row], matrix[3][row]);
}

glm::dmat4 read_matrix(FieldReader& in) {
    glm::dmat4 matrix(1);
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 4; ++column) {
            matrix[column][row] = in.get<float>();
            if (!std::isfinite(matrix[column][row])) throw Error("a bone's matrix isn't finite");
        }
    }
    return matrix;
}

void write_no_physics(FieldWriter& out) {
    out.put<int32_t>(none).zeros(physics_size - 4);
}

} // namespace

void write_bones(ChunkWriter& file, std::span<const Bone> bones) {
    FieldWriter compiled = file.fields().zeros(header_size), physical = compiled;
    for (int i = 0; i < std::ssize(bones); ++i) {
        const Bone& bone = bones[i];
        const auto children = std::ranges::count(bones, i, &Bone::parent);
        const auto first_child = std::ranges::find(bones, i, &Bone::parent) - bones.begin();
        constexpr int mass = 0, limb = none;
        compiled.put<std::uint32_t>(name_hash(bone.name));
        write_no_physics(compiled);
        write_no_physics(compiled);
        compiled.put<float>(mass);
        write_matrix(compiled, glm::inverse(bone.world));
        write_matrix(compiled, bone.world);
        compiled.text(bone.name, name_size);
        compiled.put<int32_t>(limb, bone.parent == none ? 0 : bone.parent - i, children,
                              children == 0 ? 0 : first_child - i);

        physical.put<int32_t>(i, bone.parent, children).put<std::uint32_t>(name_hash(bone.name)).text("", 32);
        write_no_physics(physical);
    }
    file.add(ChunkType::Bones, version, compiled);
    file.add(ChunkType::PhysicalBones, version, physical);
    file.add(ChunkType::PhysicalProxies, version, file.fields().put<std::uint32_t>(0));
}

std::vector<Bone> read_bones(const ChunkFile& file) {
    const Chunk* chunk = file.find(ChunkType::Bones);
    if (!chunk) return {};
    if (chunk->version != version) throw unknown_version(*chunk);
    FieldReader in = chunk->reader();
    in.take(header_size);
    std::vector<Bone> bones(in.remaining() / bone_size);
    for (int i = 0; i < std::ssize(bones); ++i) {
        in.take(4 + 2 * physics_size + 4 + matrix_size);
        bones[i].world = read_matrix(in);
        bones[i].name = in.text(name_size);
        const auto [limb, to_parent, children, to_first_child] = in.get<int32_t, 4>();
        if (to_parent > 0 || to_parent < -i)
            throw Error(fmt::format("the parent of bone {} is none of the bones before it", i));
        bones[i].parent = to_parent == 0 ? none : i + to_parent;
    }
    return bones;
}

std::vector<model::Joint> to_joints(std::span<const Bone> bones) {
    std::vector<model::Joint> joints;
    joints.reserve(bones.size());
    for (const auto& [name, parent, world] : bones) {
        if (glm::determinant(world) == 0) throw Error(fmt::format("the bone '{}' has no size", name));
        const glm::dmat4 local = parent == none ? world : glm::inverse(bones[parent].world) * world;
        joints.push_back({name, parent, model::decompose(local)});
    }
    return joints;
}

} // namespace smelt::cryengine

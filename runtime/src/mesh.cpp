#include "flat_file.hpp"
#include "material.hpp"
#include "mesh_buffer.hpp"
#include "store.hpp"

#include <algorithm>

namespace smelt::runtime {
namespace {

/// By SmeltVertexFormat.
constexpr std::uint32_t attribute_sizes[]{8, 12, 16, 4, 8, 8, 8, 4, 4, 4};

bool is_index_or_none(std::int32_t index, std::uint32_t count) {
    return index == -1 || static_cast<std::uint32_t>(index) < count;
}

bool lies_in(const SmeltBuffer& buffer, SmeltBufferRange range, std::size_t item_size, std::size_t alignment) {
    return range.offset % alignment == 0 && range.offset + std::uint64_t{range.count} * item_size <= buffer.size;
}

template <typename Index>
bool all_below(const std::uint8_t* indices, std::size_t count, std::uint32_t limit) {
    Index largest = 0;
    for (std::size_t i = 0; i < count; ++i) largest = std::max(largest, load<Index>(indices + i * sizeof(Index)));
    return count == 0 || largest < limit;
}

class MeshCheck {
public:
    MeshCheck(const FlatFile& file, const SmeltMeshView& view) : file_(file), view_(view), root_(*view.file) {}

    bool passes() {
        const auto is_sound_material = [&](auto& one) {
            return file_.holds_text(one.name) && file_.holds_text(one.product);
        };
        std::uint32_t position = 0;
        return file_.holds_text(root_.skeleton) && file_.holds<SmeltLight>(root_.lights) &&
               file_.holds<SmeltCamera>(root_.cameras) &&
               file_.all_of<SmeltMeshMaterial>(root_.materials, is_sound_material) &&
               file_.all_of<SmeltSkin>(root_.skins, [&](auto& skin) { return is_sound(skin); }) &&
               file_.all_of<SmeltNodeMesh>(root_.meshes, [&](auto& mesh) { return is_sound(mesh); }) &&
               file_.all_of<SmeltNode>(root_.nodes, [&](auto& node) { return is_sound(node, position++); });
    }

private:
    bool is_sound(const SmeltSkin& skin) const {
        return skin.joints.count == skin.inverse_binds.count && file_.holds<SmeltMatrix>(skin.inverse_binds) &&
               file_.all_of<std::int32_t>(skin.joints, [](std::int32_t joint) { return joint >= 0; });
    }

    bool is_sound(const SmeltNodeMesh& mesh) const {
        return file_.holds_text(mesh.name) && file_.all_of<SmeltMorphTarget>(mesh.targets, [&](auto& target) {
            return file_.holds_text(target.name);
        }) && file_.all_of<SmeltSubset>(mesh.subsets, [&](auto& subset) {
            return is_sound(subset, mesh.targets.count);
        });
    }

    bool is_sound(const SmeltSubset& subset, std::uint32_t targets) const {
        const auto is_sound_attribute = [&](const SmeltAttribute& attribute) {
            return attribute.semantic <= SMELT_WEIGHTS && attribute.format <= SMELT_UINT8X4 &&
                   std::uint64_t{attribute.offset} + attribute_sizes[attribute.format] <= subset.vertex_size;
        };
        const auto is_sound_morph = [&](SmeltBufferRange deltas) {
            if (!lies_in(root_.morphs, deltas, sizeof(SmeltMorphDelta), 4)) return false;
            const auto* first = SMELT_ITEMS(SmeltMorphDelta, view_.morphs, deltas);
            return std::all_of(first, first + deltas.count,
                               [&](auto& delta) { return delta.vertex < subset.vertices.count; });
        };
        return is_index_or_none(subset.material, root_.materials.count) &&
               (subset.index_size == 2 || subset.index_size == 4) && subset.attributes.count > 0 &&
               lies_in(root_.vertices, subset.vertices, subset.vertex_size, 4) && subset.morphs.count == targets &&
               file_.all_of<SmeltAttribute>(subset.attributes, is_sound_attribute) &&
               file_.all_of<SmeltBufferRange>(subset.morphs, is_sound_morph);
    }

    bool is_sound(const SmeltMeshlet& meshlet, const SmeltSubset& subset) const {
        return lies_in(root_.meshlets, meshlet.vertices, 4, 4) && lies_in(root_.meshlets, meshlet.triangles, 3, 1) &&
               all_below<std::uint32_t>(view_.meshlets + meshlet.vertices.offset, meshlet.vertices.count,
                                        subset.vertices.count) &&
               all_below<std::uint8_t>(view_.meshlets + meshlet.triangles.offset,
                                       std::size_t{meshlet.triangles.count} * 3, meshlet.vertices.count);
    }

    bool is_sound(const SmeltDraw& draw, const SmeltSubset& subset) const {
        if (draw.indices.count % 3 != 0 ||
            !lies_in(root_.indices, draw.indices, subset.index_size, subset.index_size) ||
            !lies_in(root_.meshlets, draw.meshlets, sizeof(SmeltMeshlet), 4)) {
            return false;
        }
        const auto are_below = subset.index_size == 2 ? all_below<std::uint16_t> : all_below<std::uint32_t>;
        const auto* meshlets = SMELT_ITEMS(SmeltMeshlet, view_.meshlets, draw.meshlets);
        return are_below(view_.indices + draw.indices.offset, draw.indices.count, subset.vertices.count) &&
               std::all_of(meshlets, meshlets + draw.meshlets.count, [&](auto& one) { return is_sound(one, subset); });
    }

    bool is_sound(const SmeltLod& lod, std::int32_t mesh) {
        const SmeltRange subsets = file_.at<SmeltNodeMesh>(root_.meshes.offset)[mesh].subsets;
        if (lod.draws.count != subsets.count) return false;
        Checked& checked = checked_[lod.draws.offset / sizeof(SmeltDraw) % checked_count];
        if (checked.mesh == mesh && checked.draws == lod.draws.offset) return true;
        checked = {mesh, lod.draws.offset};
        std::uint32_t next = 0;
        return file_.all_of<SmeltDraw>(
            lod.draws, [&](auto& draw) { return is_sound(draw, file_.at<SmeltSubset>(subsets.offset)[next++]); });
    }

    bool is_sound(const SmeltNode& node, std::uint32_t position) {
        return file_.holds_text(node.name) && is_index_or_none(node.parent, position) && node.joint >= -1 &&
               is_index_or_none(node.lod_origin, position + 1) && is_index_or_none(node.mesh, root_.meshes.count) &&
               is_index_or_none(node.skin, root_.skins.count) && is_index_or_none(node.light, root_.lights.count) &&
               is_index_or_none(node.camera, root_.cameras.count) && has_sound_parameters(file_, node.properties) &&
               (node.mesh == -1) == (node.lods.count == 0) &&
               file_.all_of<SmeltLod>(node.lods, [&](auto& lod) { return is_sound(lod, node.mesh); });
    }

    /// Instances share their draws, whose indices needn't be gone through for each.
    struct Checked {
        std::int32_t mesh = -1;
        std::uint32_t draws = 0;
    };
    static constexpr std::size_t checked_count = 251;

    const FlatFile& file_;
    const SmeltMeshView& view_;
    const SmeltMesh& root_;
    Checked checked_[checked_count];
};

constexpr SmeltStatus damaged_mesh = corrupt("the mesh is damaged");

SmeltStatus open_buffers(const FlatFile& file, const SmeltAllocator& allocator, Memory& decoded, SmeltMeshView& view) {
    const SmeltBuffer* buffers[]{&view.file->vertices, &view.file->indices, &view.file->morphs, &view.file->meshlets};
    const std::uint8_t** pointers[]{&view.vertices, &view.indices, &view.morphs, &view.meshlets};
    StoredBuffer stored[4];
    std::uint64_t starts[5]{};
    for (int i = 0; i < 4; ++i) {
        const auto& [size, bytes, steps] = *buffers[i];
        if (!file.holds<std::uint8_t>(bytes) || !file.holds<SmeltDecodeStep>(steps)) return damaged_mesh;
        stored[i] = {size, file.at<std::uint8_t>(bytes.offset), bytes.count, file.at<SmeltDecodeStep>(steps.offset),
                     steps.count};
        if (!stored[i].is_sound() || (steps.count == 0 && bytes.offset % 4 != 0)) return damaged_mesh;
        starts[i + 1] = starts[i] + (steps.count == 0 ? 0 : (std::uint64_t{size} + 15) / 16 * 16);
    }
    if (starts[4] > 0 && !allocator.allocate)
        return {SMELT_BAD_ARGUMENT, "a compressed mesh needs a store's allocator"};
    SmeltStatus status = starts[4] > 0 ? decoded.allocate(starts[4]) : ok;
    for (int i = 0; i < 4 && !status.code; ++i) {
        *pointers[i] = stored[i].step_count == 0 ? stored[i].bytes : decoded.data() + starts[i];
        if (stored[i].step_count > 0) status = stored[i].decode(allocator, decoded.data() + starts[i]);
    }
    return status;
}

} // namespace
} // namespace smelt::runtime

using namespace smelt::runtime;

SmeltStatus smelt_mesh_open(SmeltMeshView* mesh, const SmeltStore* store, const void* bytes, size_t size) {
    *mesh = {};
    FlatFile file;
    SmeltStatus status = file.open(bytes, size, SMELT_MESH_MAGIC, SMELT_MESH_VERSION, sizeof(SmeltMesh));
    if (status.code) return status;
    const SmeltAllocator allocator = store ? store->allocator : SmeltAllocator{};
    SmeltMeshView view{file.at<SmeltMesh>(0)};
    Memory decoded(allocator);
    if (status = open_buffers(file, allocator, decoded, view); status.code) return status;
    if (!MeshCheck(file, view).passes()) return damaged_mesh;
    view.decoded = decoded.give_away();
    *mesh = view;
    return ok;
}

void smelt_mesh_place_nodes(const SmeltMesh* mesh, const SmeltMatrix* joints, uint32_t joint_count,
                            SmeltMatrix* nodes) {
    for (std::uint32_t i = 0; i < mesh->nodes.count; ++i) {
        const SmeltNode& node = SMELT_ITEMS(SmeltNode, mesh, mesh->nodes)[i];
        if (joints && static_cast<std::uint32_t>(node.joint) < joint_count) {
            nodes[i] = joints[node.joint];
            continue;
        }
        const SmeltMatrix local = smelt_transform_matrix(&node.local);
        nodes[i] = node.parent < 0 ? local : smelt_matrix_multiply(nodes + node.parent, &local);
    }
}

const SmeltLod* smelt_node_lod(const SmeltMesh* mesh, const SmeltNode* node, float distance) {
    const auto* lods = SMELT_ITEMS(SmeltLod, mesh, node->lods);
    for (std::uint32_t i = 0; i < node->lods.count && (node->flags & SMELT_NODE_COLLISION) == 0; ++i) {
        if (distance >= lods[i].nearest && distance < lods[i].farthest) return lods + i;
    }
    return nullptr;
}

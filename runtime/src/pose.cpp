#include "flat_file.hpp"
#include "wide.hpp"

namespace smelt::runtime {
namespace {

struct Columns {
    Lanes x, y, z, origin;

    static Columns load(const float* m) {
        return {Lanes::load(m), Lanes::load(m + 4), Lanes::load(m + 8), Lanes::load(m + 12)};
    }

    Lanes turn(const float* v) const { return x * Lanes::of(v[0]) + y * Lanes::of(v[1]) + z * Lanes::of(v[2]); }

    /// Both are affine.
    void multiply(const float* m, SmeltMatrix& product) const {
        const Lanes columns[4]{turn(m), turn(m + 4), turn(m + 8), turn(m + 12) + origin};
        for (int i = 0; i < 4; ++i) columns[i].store(product.m + 4 * i);
    }
};

template <typename Combine>
void combine_poses(const SmeltTransform* a, const SmeltTransform* b, std::uint32_t count, SmeltTransform* result,
                   const Combine& combine) {
    for (std::uint32_t first = 0; first < count; first += 4) {
        const std::uint32_t left = count - first;
        store_transforms(combine(load_transforms(a + first, left), load_transforms(b + first, left)), result + first,
                         left);
    }
}

} // namespace
} // namespace smelt::runtime

using namespace smelt::runtime;

SmeltStatus smelt_skeleton_open(const SmeltSkeleton** skeleton, const void* bytes, size_t size) {
    *skeleton = nullptr;
    FlatFile file;
    const SmeltStatus status =
        file.open(bytes, size, SMELT_SKELETON_MAGIC, SMELT_SKELETON_VERSION, sizeof(SmeltSkeleton));
    if (status.code) return status;
    const SmeltSkeleton& root = *file.at<SmeltSkeleton>(0);
    const std::uint32_t count = root.names.count;
    std::int64_t joint = 0;
    const auto is_earlier = [&](std::int32_t parent) { return parent >= -1 && parent < joint++; };
    const auto is_sound_alias = [&](const SmeltJointAlias& alias) {
        return file.holds_text(alias.name) && static_cast<std::uint32_t>(alias.joint) < count;
    };
    if (root.parents.count != count || root.bind_pose.count != count || !file.holds<SmeltTransform>(root.bind_pose) ||
        !file.all_of<SmeltText>(root.names, [&](SmeltText name) { return file.holds_text(name); }) ||
        !file.all_of<std::int32_t>(root.parents, is_earlier) ||
        !file.all_of<SmeltJointAlias>(root.aliases, is_sound_alias)) {
        return corrupt("the skeleton's joints are damaged");
    }
    *skeleton = &root;
    return ok;
}

int32_t smelt_skeleton_find(const SmeltSkeleton* skeleton, const char* name) {
    const auto is_wanted = [&](SmeltText text) { return std::strcmp(SMELT_TEXT(skeleton, text), name) == 0; };
    for (std::uint32_t i = 0; i < skeleton->names.count; ++i) {
        if (is_wanted(SMELT_ITEMS(SmeltText, skeleton, skeleton->names)[i])) return static_cast<std::int32_t>(i);
    }
    for (std::uint32_t i = 0; i < skeleton->aliases.count; ++i) {
        const SmeltJointAlias& alias = SMELT_ITEMS(SmeltJointAlias, skeleton, skeleton->aliases)[i];
        if (is_wanted(alias.name)) return alias.joint;
    }
    return -1;
}

void smelt_pose_blend(const SmeltTransform* from, const SmeltTransform* to, float weight, uint32_t count,
                      SmeltTransform* result) {
    const Lanes share = Lanes::of(weight), rest = Lanes::of(1 - weight);
    combine_poses(from, to, count, result, [&](const WideTransform& a, const WideTransform& b) {
        return WideTransform{lerp(a.translation, b.translation, share),
                             normalized(mix(a.rotation, rest, b.rotation, share)), lerp(a.scale, b.scale, share)};
    });
}

void smelt_pose_add(const SmeltTransform* base, const SmeltTransform* additive, float weight, uint32_t count,
                    SmeltTransform* result) {
    const Lanes share = Lanes::of(weight), rest = Lanes::of(1 - weight), zero = Lanes::of(0), one = Lanes::of(1);
    combine_poses(base, additive, count, result, [&](const WideTransform& a, const WideTransform& b) {
        const WideVector growth = b.scale * share + WideVector{rest, rest, rest};
        return WideTransform{a.translation + b.translation * share,
                             normalized(a.rotation * mix({{zero, zero, zero}, one}, rest, b.rotation, share)),
                             {a.scale.x * growth.x, a.scale.y * growth.y, a.scale.z * growth.z}};
    });
}

SmeltMatrix smelt_transform_matrix(const SmeltTransform* transform) {
    const auto [x, y, z, w] = transform->rotation;
    const float *s = transform->scale, *t = transform->translation;
    return {{(1 - 2 * (y * y + z * z)) * s[0], 2 * (x * y + w * z) * s[0], 2 * (x * z - w * y) * s[0], 0, //
             2 * (x * y - w * z) * s[1], (1 - 2 * (x * x + z * z)) * s[1], 2 * (y * z + w * x) * s[1], 0, //
             2 * (x * z + w * y) * s[2], 2 * (y * z - w * x) * s[2], (1 - 2 * (x * x + y * y)) * s[2], 0, //
             t[0], t[1], t[2], 1}};
}

SmeltMatrix smelt_matrix_multiply(const SmeltMatrix* a, const SmeltMatrix* b) {
    SmeltMatrix product;
    Columns::load(a->m).multiply(b->m, product);
    return product;
}

void smelt_pose_to_object(const SmeltSkeleton* skeleton, const SmeltTransform* pose, SmeltMatrix* object) {
    const auto* parents = SMELT_ITEMS(std::int32_t, skeleton, skeleton->parents);
    for (std::uint32_t joint = 0; joint < skeleton->parents.count; ++joint) {
        const SmeltMatrix local = smelt_transform_matrix(pose + joint);
        object[joint] = parents[joint] < 0 ? local : smelt_matrix_multiply(object + parents[joint], &local);
    }
}

SmeltStatus smelt_skinning_matrices(const SmeltMatrix* object, uint32_t joint_count, const int32_t* joints,
                                    const float* inverse_binds, uint32_t count, SmeltMatrix* palette) {
    for (std::size_t i = 0; i < count; ++i) {
        if (static_cast<std::uint32_t>(joints[i]) >= joint_count)
            return {SMELT_MISMATCH, "the skin uses a joint that the skeleton lacks"};
        Columns::load(object[joints[i]].m).multiply(inverse_binds + 16 * i, palette[i]);
    }
    return ok;
}

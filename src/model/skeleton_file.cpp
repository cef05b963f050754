#include "flat/flat.hpp"
#include "model/skeleton.hpp"

namespace smelt::model {

Bytes write_skeleton(const Skeleton& skeleton) {
    flat::Writer file(sizeof(SmeltSkeleton));
    std::vector<SmeltText> names;
    std::vector<std::int32_t> parents;
    std::vector<SmeltTransform> bind_pose;
    for (const Joint& joint : skeleton.joints) {
        names.push_back(file.add_text(joint.name));
        parents.push_back(joint.parent);
        bind_pose.push_back(std::bit_cast<SmeltTransform>(joint.bind));
    }
    std::vector<SmeltJointAlias> aliases;
    aliases.reserve(skeleton.aliases.size());
    for (const auto& [name, joint] : skeleton.aliases) aliases.push_back({file.add_text(name), joint});

    const SmeltSkeleton root{.names = file.add(names),
                             .parents = file.add(parents),
                             .bind_pose = file.add(bind_pose),
                             .aliases = file.add(aliases)};
    return file.finish(root, SMELT_SKELETON_MAGIC, SMELT_SKELETON_VERSION);
}

bool is_skeleton(ByteView file) {
    return flat::has_magic(file, SMELT_SKELETON_MAGIC);
}

Skeleton read_skeleton(ByteView bytes) {
    const flat::Reader file(bytes, SMELT_SKELETON_MAGIC, SMELT_SKELETON_VERSION);
    const auto root = file.root<SmeltSkeleton>();
    const auto names = file.items<SmeltText>(root.names);
    const auto parents = file.items<std::int32_t>(root.parents);
    const auto bind_pose = file.items<SmeltTransform>(root.bind_pose);
    const auto expect = [](bool holds) {
        if (!holds) throw Error("the file is damaged: its joints don't form a tree");
    };
    expect(parents.size() == names.size() && bind_pose.size() == names.size());

    Skeleton skeleton;
    for (int i = 0; i < std::ssize(names); ++i) {
        expect(parents[i] >= none && parents[i] < i);
        skeleton.joints.push_back({file.text(names[i]), parents[i], std::bit_cast<Transform>(bind_pose[i])});
    }
    for (const SmeltJointAlias& alias : file.items<SmeltJointAlias>(root.aliases)) {
        expect(alias.joint >= 0 && alias.joint < std::ssize(names));
        skeleton.aliases[file.text(alias.name)] = alias.joint;
    }
    return skeleton;
}

} // namespace smelt::model

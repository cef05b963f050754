#include "dialects/dagor/models/nodes.hpp"

#include "base/text.hpp"

namespace smelt::dagor {

using model::none;

std::optional<bool> script_flag(const model::Node& node, const std::string& name) {
    // 3ds Max writes the script's lines to FBX and Collada as they are, type and all.
    for (const std::string& key : {name, name + ":b"}) {
        const auto found = node.properties.find(key);
        if (found == node.properties.end()) continue;
        if (!found->second.numbers.empty()) return found->second.numbers.front() != 0;
        const std::string word = fold_case(found->second.text);
        return word == "yes" || word == "true" || word == "on" || word == "1";
    }
    return std::nullopt;
}

void keep_only_nodes_and_meshes(model::Scene& scene) {
    for (const model::Clip& clip : scene.clips) {
        for (const model::Track& track : clip.tracks)
            scene.nodes[track.node].is_joint |= track.path != model::Track::Path::Weights;
    }
    for (model::Node& node : scene.nodes) node.light = node.camera = none;
    scene.clips.clear();
    scene.lights.clear();
    scene.cameras.clear();
}

std::vector<bool> find_bones(const model::Scene& scene) {
    std::vector<bool> is_bone(scene.nodes.size());
    for (const model::Skin& skin : scene.skins) {
        for (const int joint : skin.joints) is_bone[joint] = true;
    }
    return is_bone;
}

void add_root(model::Scene& scene) {
    static_assert(none + 1 == 0);
    for (model::Node& node : scene.nodes) ++node.parent;
    for (model::Skin& skin : scene.skins) {
        for (int& joint : skin.joints) ++joint;
    }
    scene.nodes.emplace(scene.nodes.begin());
}

} // namespace smelt::dagor

#include "dialects/cryengine/models/animation/settings.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/models/config.hpp"
#include "dialects/cryengine/models/database.hpp"

#include <algorithm>

namespace smelt::cryengine {
namespace {

using State = JointSettings::State;

JointSettings read_joint(std::string_view name, const ConfigNode& node) {
    if (name.empty()) throw Error("an entry of the settings for joints names no joint");
    JointSettings joint{.name = fold_case(name), .multiply = node["multiply"].number(1)};
    const std::string state = fold_case(node["state"].text);
    if (state == "keep") {
        joint.state = State::Keep;
    } else if (state == "delete" || (state.empty() && node["delete"].flag())) {
        joint.state = State::Delete;
    } else if (!state.empty() && state != "useepsilons") {
        throw unknown_name("state", node["state"].text, std::vector<std::string>{"useEpsilons", "keep", "delete"});
    }
    return joint;
}

void read_json_joints(const ConfigNode& list, std::vector<JointSettings>& joints) {
    for (const ConfigNode& entry : list.children) {
        if (!entry.key.empty()) {
            joints.push_back(read_joint(entry.key, entry));
        } else if (!entry["key"].text.empty()) {
            joints.push_back(read_joint(entry["key"].text, entry["value"]));
        } else {
            joints.push_back(read_joint(entry["joint"].text, entry["settings"]));
        }
    }
}

AnimationSettings from_json(const ConfigNode& build) {
    AnimationSettings settings{build["additive"].flag(), build["skeletonAlias"].text, build["tags"].texts()};
    const ConfigNode& compression = build["compression"];
    settings.compression = compression["compressionValue"].number(settings.compression);
    settings.position_epsilon = compression["positionEpsilon"].number(settings.position_epsilon);
    settings.rotation_epsilon = compression["rotationEpsilon"].number(settings.rotation_epsilon);
    settings.scale_epsilon = compression["scaleEpsilon"].number(settings.scale_epsilon);
    read_json_joints(compression["perJointSettings"], settings.joints);
    return settings;
}

AnimationSettings from_xml(const ConfigNode& root) {
    AnimationSettings settings{root["AdditiveAnimation"]["value"].flag(), root["Skeleton"]["value"].text};
    for (const std::string_view tag : split(root["Tags"].text, ',')) {
        if (const std::string_view word = trim(tag, " \t\r\n"); !word.empty()) settings.tags.emplace_back(word);
    }
    const ConfigNode& compression = root["CompressionSettings"];
    settings.compression = compression["Compression"]["value"].number(settings.compression);
    settings.position_epsilon = compression["PosEpsilon"]["value"].number(settings.position_epsilon);
    settings.rotation_epsilon = compression["RotEpsilon"]["value"].number(settings.rotation_epsilon);
    settings.scale_epsilon = compression["SclEpsilon"]["value"].number(settings.scale_epsilon);
    for (const ConfigNode& bone : compression["PerBoneCompression"].children) {
        const bool is_part = bone["Name"].text.empty();
        const std::string& name = bone[is_part ? "NameContains" : "Name"].text;
        if (!name.empty()) settings.joints.emplace_back(read_joint(name, bone)).is_part_of_name = is_part;
    }
    return settings;
}

} // namespace

bool JointSettings::applies_to(std::string_view joint) const {
    return is_part_of_name ? fold_case(joint).find(name) != std::string::npos : fold_case(joint) == name;
}

JointSettings AnimationSettings::for_joint(std::string_view name) const {
    const auto found = std::ranges::find_if(joints, [&](const JointSettings& each) { return each.applies_to(name); });
    return found == joints.end() ? JointSettings() : *found;
}

AnimationSettings read_animation_settings(ByteView bytes, const std::string& file) {
    constexpr double most_compression = 1'000'000;
    try {
        AnimationSettings settings = is_xml(bytes) ? from_xml(read_xml(bytes)) : from_json(read_json(bytes)["build"]);
        if (settings.compression > most_compression) throw Error("the compression value is above 1000000");
        return settings;
    } catch (const Error& error) {
        throw Error(Place{file, error.diagnostic().place.line}, error.what());
    }
}

std::vector<std::string> read_animation_tags(ByteView animsettings, const std::string& file) {
    return read_animation_settings(animsettings, file).tags;
}

} // namespace smelt::cryengine

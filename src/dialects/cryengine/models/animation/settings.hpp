#pragma once

// The .animsettings file beside a clip.

#include "base/bytes.hpp"

#include <string>

namespace smelt::cryengine {

struct JointSettings {
    enum class State { UseEpsilons, Keep, Delete };

    /// With its case folded.
    std::string name;
    /// Applies to every joint whose name contains `name`.
    bool is_part_of_name = false;
    State state = State::UseEpsilons;
    double multiply = 1;

    bool applies_to(std::string_view joint) const;
};

struct AnimationSettings {
    bool additive = false;
    std::string skeleton_alias;
    std::vector<std::string> tags;
    double compression = 10;
    /// How near the bind pose a channel must stay to be dropped.
    double position_epsilon = 0.001;
    double rotation_epsilon = 0.00001;
    double scale_epsilon = 0.00001;
    /// The first that applies counts.
    std::vector<JointSettings> joints;

    JointSettings for_joint(std::string_view name) const;
};

/// From JSON or the older XML. Throws Error, placed in `file`.
AnimationSettings read_animation_settings(ByteView bytes, const std::string& file);

} // namespace smelt::cryengine

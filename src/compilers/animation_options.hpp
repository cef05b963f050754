#pragma once

#include "base/options.hpp"

namespace smelt::compilers {

/// Of one clip. A model has them too, for all its clips.
std::vector<Option> clip_options();

/// `clip`, which cuts a model's clips into others.
Option split_option();

/// Throws Error for settings that are wrong whatever the clip.
void check_clip_settings(const Settings& settings);

} // namespace smelt::compilers

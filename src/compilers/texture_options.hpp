#pragma once

#include "base/options.hpp"
#include "texture/build.hpp"

namespace smelt::compilers {

std::vector<Option> texture_options();

/// Throws Error for settings that contradict each other.
texture::Recipe texture_recipe(const Settings& settings);

/// As the settings spell it.
const std::string& name_of(texture::Wrap wrap);

} // namespace smelt::compilers

#pragma once

#include "base/options.hpp"
#include "shader/recipe.hpp"

namespace smelt::compilers {

std::vector<Option> shader_options();

/// `extensions` gives the source's last two, such as ".frag.hlsl"; it is called only for a setting that is "auto".
/// Throws Error if they don't tell the stage.
shader::Recipe shader_recipe(const Settings& settings, const std::function<std::string()>& extensions);

} // namespace smelt::compilers

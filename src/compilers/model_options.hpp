#pragma once

#include "base/options.hpp"

#include <array>

namespace smelt::compilers {

/// The kinds of asset that a model may hold.
constexpr std::array<std::string_view, 5> model_part_kinds{"mesh", "skeleton", "animation", "material", "texture"};

std::vector<Option> model_options();

/// Whether `parts` lets that kind be made. Throws Error if it names one that there isn't.
bool wants_part(const Settings& settings, std::string_view kind);

/// Throws Error for settings that are wrong whatever the model.
void check_model_settings(const Settings& settings);

/// The settings that are among `options`.
Settings settings_for(std::span<const Option> options, const Settings& all);

} // namespace smelt::compilers

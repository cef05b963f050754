#pragma once

#include "script/lua/evaluation.hpp"

namespace smelt::script::lua {

/// A rule as the engine sees it. The recipes' settings have a line for each stage, and between them cover all that
/// the compiler's definition could do.
struct RuleRecipes {
    std::unique_ptr<engine::Compiler> compiler;
    engine::Recipes recipes;
};

/// Throws Error at the line of a stage that is wrong.
RuleRecipes make_recipes(const Rule& rule, const Evaluation& evaluation, const Surroundings& surroundings);

/// A compile stage's effective settings for one asset. Throws Error at the stage's line.
Settings stage_settings(const Rule& rule, const Stage& stage, const Captures& captures,
                        const Surroundings& surroundings, const std::string& platform);

} // namespace smelt::script::lua

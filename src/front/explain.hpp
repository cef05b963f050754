#pragma once

#include "front/json.hpp"
#include "front/project.hpp"

namespace smelt::front {

/// A type's options table and presets.
Json describe_type(const engine::Compiler& compiler, const project::Config& config);

/// Each setting's value, and where it came from.
Json explain_settings(const Project& project, const project::Choice& choice, const std::string& platform);

/// The same in a dialect.
Json explain_foreign_settings(const Project& project, const engine::Recipe& recipe,
                              const project::ForeignSettings& foreign);

/// `state` is "fresh", "stale", "failed" or "unused". In a dialect it may become "invalid" or "not_convertible".
std::string refine_state(const Project& project, const engine::Asset& asset, std::string_view state);

/// What makes an asset, and what its last build gave. Its `state` is left to the caller.
Json explain_asset(const Project& project, engine::Target target, const engine::Record& last);

} // namespace smelt::front

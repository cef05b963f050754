#pragma once

#include "base/options.hpp"

namespace smelt::dagor {

/// How many levels have a key `alphaCoverageThresMipN`.
constexpr int coverage_levels = 16;

std::string coverage_key(int reduced_level);

/// The keys of both the manual and the engine. Where it matters that one isn't given, its default is "" or -1.
std::vector<Option> texture_options();

} // namespace smelt::dagor

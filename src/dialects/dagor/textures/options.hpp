#pragma once

#include "base/options.hpp"

#include <array>

namespace smelt::dagor {

/// In the order of SmeltDagorAddress and of SmeltDagorAnisotropy.
constexpr std::array<std::string_view, 5> address_words{"wrap", "mirror", "clamp", "border", "mirroronce"};
constexpr std::array<std::string_view, 4> anisotropy_words{"mul", "abs", "min", "div"};

/// How many levels have a key `alphaCoverageThresMipN`.
constexpr int coverage_levels = 16;

std::string coverage_key(int reduced_level);

/// The keys of both the manual and the engine. Where it matters that one isn't given, its default is "" or -1.
std::vector<Option> texture_options();

/// In lower case. Throws Error unless it is a value for `swizzleARGB`.
std::string swizzle_letters(const std::string& text);

} // namespace smelt::dagor

#pragma once

#include "shader/recipe.hpp"

namespace smelt::shader {

constexpr std::size_t most_permutations = 1024;

struct Permutation {
    /// What differs from the base permutation, each part after a dot: ".SHADOWS.QUALITY=2". Empty for the base.
    std::string suffix;
    std::vector<Define> defines;
};

/// Reads "NAME", which stands for 1, and "NAME=VALUE". Throws Error for anything else.
std::vector<Define> parse_defines(std::span<const std::string> texts);

/// Every combination of axes such as "SHADOWS" (undefined, then 1) and "QUALITY=0|1|2". The base comes first, with
/// each axis at its first choice. Throws Error for a bad axis or too many combinations.
std::vector<Permutation> expand_permutations(std::span<const std::string> axes);

bool is_identifier(std::string_view text);

} // namespace smelt::shader

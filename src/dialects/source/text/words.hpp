#pragma once

#include "base/text.hpp"

#include <algorithm>

namespace smelt::source {

/// `words` has spaces between them.
inline bool is_among(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) > 0;
}

/// As Mod Companion and maretf spell their words, which are ASCII.
inline std::string upper_case(std::string word) {
    for (char& c : word) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return word;
}

} // namespace smelt::source

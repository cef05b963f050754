#pragma once

#include "base/text.hpp"

#include <algorithm>

namespace smelt::source {

/// `words` has spaces between them.
inline bool is_among(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) > 0;
}

} // namespace smelt::source

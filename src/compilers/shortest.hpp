#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <span>
#include <vector>

namespace smelt::compilers {

/// The double with the fewest digits that stands for this float, so that a dump says 0.1 and not 0.10000000149.
inline double shortest(float number) {
    const std::string text = fmt::format("{}", number);
    double wide = number;
    std::from_chars(text.data(), text.data() + text.size(), wide);
    return wide;
}

inline std::vector<double> shortest(std::span<const float> numbers) {
    std::vector<double> wide(numbers.size());
    std::ranges::transform(numbers, wide.begin(), [](float number) { return shortest(number); });
    return wide;
}

} // namespace smelt::compilers

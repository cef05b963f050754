#pragma once

#include "base/options.hpp"

namespace smelt {

/// A row of an options table, for a number within bounds.
inline Option ranged(std::string name, Value fallback, double minimum, double maximum, std::string help) {
    return {.name = std::move(name),
            .fallback = std::move(fallback),
            .help = std::move(help),
            .minimum = minimum,
            .maximum = maximum};
}

} // namespace smelt

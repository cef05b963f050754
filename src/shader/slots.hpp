#pragma once

#include <cstdint>
#include <set>
#include <utility>

namespace smelt::shader {

/// A row of numbered places, such as bindings or locations, that are taken in runs.
class Slots {
public:
    void take(unsigned first, unsigned count) { runs_.emplace(first, std::uint64_t{first} + count); }

    /// Takes the lowest free run that starts at `from` or later, and returns its start.
    unsigned take_lowest(unsigned count, unsigned from = 0) {
        std::uint64_t first = from;
        for (const auto& [begin, end] : runs_) {
            if (begin < first + count && end > first) first = end;
        }
        take(static_cast<unsigned>(first), count);
        return static_cast<unsigned>(first);
    }

private:
    std::set<std::pair<std::uint64_t, std::uint64_t>> runs_;
};

} // namespace smelt::shader

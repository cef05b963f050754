#pragma once

#include "base/bytes.hpp"

#include <string>

namespace smelt::fuzz {

/// One parser, with what a build does next to the result.
struct Target {
    std::string_view name;
    /// Of its seeds, as `keep_seed` has them.
    std::vector<std::string_view> kinds;
    /// Throws Error if it refuses the file. Whatever else goes wrong is a finding.
    void (*read)(ByteView file);
    /// A seed of its own, for a format that no test holds as a file.
    std::string sample;

    bool accepts(ByteView file) const;
};

std::span<const Target> targets();

/// Null if there is none of that name.
const Target* find_target(std::string_view name);

/// The runtime's client of the agent, with these bytes as the answer to each request.
void read_live_answer(ByteView answer);

} // namespace smelt::fuzz

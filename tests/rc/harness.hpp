#pragma once

#include "agent/harness/agent.hpp"

namespace smelt::test {

extern const char* const rc_path;

/// A TIFF of one colour, with those settings if there are any.
Bytes tif(const std::string& settings = {}, Rgba color = {200, 100, 50, 255}, int width = 16, int height = 16);

/// A skinned triangle on two joints, with a clip. `lift` tells one clip from another.
std::string walking_collada(int lift = 1);

/// The real smelt-rc, whose folder is rc/.
struct Rc : Scenario {
    Rc() { write("rc/.keep", ""); }

    /// `line` is for a shell. `out` has both streams.
    Result rc(const std::string& line, const std::string& before = {}) const;

    /// What the last run wrote, from this folder.
    Words created() const;

    std::string dumped(const std::string& file, const std::string& pointer) const {
        return smelt({"dump", "--json", file}).at(pointer);
    }
};

} // namespace smelt::test

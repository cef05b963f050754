#pragma once

#include "cli/harness/images.hpp"
#include "cli/harness/process.hpp"

#include <gmock/gmock.h>

namespace smelt::test {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

/// A project with an empty smelt.toml, and the real program to run in it.
struct Project : TempFolder {
    Project() { configure(""); }

    void configure(std::string_view toml) const { write("smelt.toml", toml); }

    Result smelt(Words words, Launch launch = {}) const;

    /// `smelt build --json` with further words.
    Result build(Words words = {}, Launch launch = {}) const;

    Words products() const { return list("game/pc"); }

    /// The digest of each file below a folder.
    std::map<std::string, std::string> snapshot(const std::string& folder) const;
};

struct Scenario : testing::Test, Project {};

/// a.png and props/b.png.
struct TwoImages : Scenario {
    TwoImages();
};

/// The same, built once.
struct TwoBuiltImages : TwoImages {
    void SetUp() override;
};

} // namespace smelt::test

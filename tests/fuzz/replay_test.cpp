#include "fuzz/targets.hpp"
#include "support/files.hpp"

#include <gtest/gtest.h>

#include <filesystem>

namespace smelt::fuzz {
namespace {

namespace fs = std::filesystem;

int count_accepted(const Target& target, const fs::path& folder) {
    int accepted = 0;
    for (const auto& entry : fs::directory_iterator(folder)) {
        EXPECT_NO_THROW(accepted += target.accepts(test::load(entry.path()))) << entry.path();
    }
    return accepted;
}

TEST(Fuzz, EveryTargetAcceptsSeedsOfEachOfItsKinds) {
    for (const Target& target : targets()) {
        EXPECT_TRUE(!target.kinds.empty() || target.accepts(as_bytes(target.sample))) << target.name;
        for (const std::string_view kind : target.kinds)
            EXPECT_GT(count_accepted(target, fs::path(SEEDS_PATH) / kind), 0) << target.name << ' ' << kind;
    }
}

} // namespace
} // namespace smelt::fuzz

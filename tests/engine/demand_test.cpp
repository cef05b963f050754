#include "fixture.hpp"

#include <random>

namespace smelt::test {
namespace {

/// Only "root.txt" is listed; every other source becomes an asset when its name is asked for.
class Demand : public Engine {
protected:
    Demand() { roots = {"root.txt"}; }
};

TEST_F(Demand, MakesWhatIsAskedForAndThenFindsItFresh) {
    write("root.txt", "tag root\nrequire a.txt");
    write("a.txt", "tag a\nembed b.txt");
    write("b.txt", "tag b\nsay B\nrequire c.txt");
    write("c.txt", "tag c");
    write("d.txt", "tag d");
    build();
    EXPECT_THAT(products(), ElementsAre("a.out", "c.out", "root.out"));
    EXPECT_EQ(product("a.out"), "B");

    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(report.silently_fresh, 4);
    EXPECT_THAT(report.assets, IsEmpty()) << "none needed a job";
}

TEST_F(Demand, DoesntBuildWhatAChangedRootNoLongerAsksFor) {
    write("root.txt", "require a.txt");
    write("a.txt", "");
    build();
    write("root.txt", "tag root");
    write("a.txt", "tag a\nfail broken");
    EXPECT_THAT(build(), ElementsAre("root"));
    EXPECT_THAT(products(), ElementsAre("root.out"));
}

TEST_F(Demand, PublishesAnAssetOnlyWhileItIsRequired) {
    write("a.txt", "say A");
    for (const char* use : {"embed", "require", "embed", "embed", "require"}) {
        write("root.txt", std::string(use) + " a.txt");
        build();
        EXPECT_EQ(folder.has("game/pc/a.out"), use == std::string("require")) << use;
    }
}

TEST_F(Demand, KeepsRequirementsThroughAPartialBuild) {
    roots.emplace_back("other.txt");
    write("root.txt", "require a.txt");
    write("a.txt", "");
    write("other.txt", "");
    build();
    build({"other.txt"});
    EXPECT_THAT(products(), ElementsAre("a.out", "other.out", "root.out"));
}

TEST_F(Demand, RebuildsOnAnEnvironmentVariableOrAProgram) {
    folder.write("tools/tool", "one");
    write("root.txt", "tag root\nenv SMELT_TEST_WORD\nprogram tools/tool");
    build();
    setenv("SMELT_TEST_WORD", "x", 1);
    EXPECT_THAT(build(), ElementsAre("root"));
    EXPECT_EQ(reason_for("root.txt"), "environment variable SMELT_TEST_WORD changed");
    EXPECT_EQ(product("root.out"), "x");

    folder.write("tools/tool", "two");
    EXPECT_THAT(build(), ElementsAre("root"));
    EXPECT_EQ(reason_for("root.txt"), "program tools/tool changed");
    folder.write("tools/tool", "one");
    EXPECT_THAT(build(), IsEmpty());
    EXPECT_EQ(status_of("root.txt"), Status::Cached);
}

TEST_F(Demand, AnyHistoryEndsAsACleanBuildWould) {
    constexpr unsigned count = 7;
    std::mt19937 random(4);
    const auto name = [](unsigned i) { return i == 0 ? std::string("root.txt") : std::to_string(i) + ".txt"; };
    const auto rewrite = [&](unsigned i) {
        std::string script = "say " + std::to_string(random() % 3) + '\n';
        for (unsigned other = 1; other < count; ++other) {
            const auto dice = random() % 8;
            if (dice == 0) script += "require " + name(other) + '\n';
            if (dice < 3 && dice > 0 && other > i) script += "embed " + name(other) + '\n';
        }
        write(name(i), script);
    };
    for (unsigned i = 0; i < count; ++i) rewrite(i);
    options.jobs = 3;
    for (int step = 0; step < 150; ++step) {
        rewrite(random() % 3 == 0 ? 0 : random() % count);
        if (random() % 5 == 0) build({name(random() % count)});
        if (random() % 10 == 0) folder.remove(".smelt/state.db");
        build();

        FakeProject clean;
        clean.roots = roots;
        for (unsigned i = 0; i < count; ++i) clean.write(name(i), folder.read("src/" + name(i)));
        clean.build();
        ASSERT_EQ(products(), clean.products()) << "step " << step;
        for (const std::string& made : products()) ASSERT_EQ(product(made), clean.product(made)) << "step " << step;
        ASSERT_THAT(build(), IsEmpty());
        ASSERT_EQ(report.count(Status::Fresh), clean.report.assets.size()) << "step " << step;
    }
}

} // namespace
} // namespace smelt::test

#include "cry_models/fixtures.hpp"
#include "dialects/cryengine/models/database.hpp"
#include "support/seeds.hpp"

#include <gmock/gmock.h>

namespace smelt::test::cry {
namespace {

using namespace testing;
using namespace cryengine;

File caf_of(const std::string& channels, bool big_endian = false, const std::string& compression = "") {
    const File skeleton = compile_model("hero.dae", collada("", skeleton_nodes())).files.at("hero.chr");
    const File source = compile_model("walk.dae", collada(channels, skeleton_nodes())).files.at("walk.i_caf");
    return compile_clip(source, project(skeleton, compression), big_endian).files.at("walk.caf");
}

const std::string turn = channel("hip/z.ANGLE", {0, 30}, {0, 80}), stride = channel("root/t.Y", {0, 300}, {0, 20});

bool takes(const std::string& condition, const std::string& path, const std::vector<std::string>& tags = {}) {
    const DatabaseTable table(bytes(R"({"entries": [{"path": "a.dba", "condition": )" + condition + "}]}"), "table");
    return table.database_for(path, tags).has_value();
}

TEST(CryDatabase, HoldsItsClipsUnchangedInEitherByteOrder) {
    const std::vector<CompiledClip> clips{{"Hero\\Walk.caf", caf_of(stride + turn, true)},
                                          {"hero/turn.caf", caf_of(turn)},
                                          {"hero/exact.caf", caf_of(turn, false, R"("compressionValue": 0)")}};
    for (const bool big_endian : {false, true}) {
        const File file = write_database(clips, big_endian);
        keep_seed("dba", file);
        EXPECT_THAT(blocks_of(file), ElementsAre(Field(&Block::swapped, big_endian)));
        const auto stored = parse_database(file);
        ASSERT_EQ(stored.size(), 3);
        EXPECT_TRUE(stored.at("hero/walk.caf") == parse_clip(clips[0].caf));
        EXPECT_TRUE(stored.at("hero/turn.caf") == parse_clip(clips[1].caf));
        EXPECT_TRUE(stored.at("hero/exact.caf") == parse_clip(clips[2].caf));
        EXPECT_EQ(write_database(std::vector(clips.rbegin(), clips.rend()), big_endian), file);
    }
}

TEST(CryDatabase, StoresEqualTracksOnce) {
    const File caf = caf_of(turn);
    const File one = write_database(std::vector<CompiledClip>{{"a.caf", caf}}, false);
    const File two = write_database(std::vector<CompiledClip>{{"a.caf", caf}, {"b.caf", caf}}, false);
    EXPECT_EQ(two.size() - one.size(), 2 + 5 + 132 + 2 + 2 + 20 * parse_clip(caf).size());
}

TEST(CryDatabase, RefusesScaleAndDamagedClipsByName) {
    const File scaled = caf_of(channel("hip/s.X", {0, 9}, {1, 2}));
    const auto failure = [](const std::vector<CompiledClip>& clips) {
        return failure_of([&] { write_database(clips, false); });
    };
    EXPECT_FALSE(fits_in_database(scaled));
    EXPECT_TRUE(fits_in_database(caf_of(turn)));
    EXPECT_THAT(failure({{"grow.caf", scaled}}), StartsWith("grow.caf: the clip scales a joint"));
    EXPECT_THAT(failure({{"bad.caf", bytes("CrCh")}}), StartsWith("bad.caf: the file ends"));
    EXPECT_THAT(failure({{"a.caf", caf_of(turn)}, {"A.caf", caf_of(turn)}}), HasSubstr("the same path"));
}

TEST(CryDatabase, TheIndexHasAHeaderForEachClip) {
    const std::vector<CompiledClip> clips{{"Hero/Walk.caf", caf_of(stride), "Animations/Hero.dba"},
                                          {"a.caf", caf_of(turn)}};
    for (const bool big_endian : {false, true}) {
        const auto headers = blocks_of(write_animation_index(clips, big_endian), 0x3007);
        ASSERT_THAT(headers, AllOf(SizeIs(2), Each(Field(&Block::data, SizeIs(404)))));
        EXPECT_EQ(headers[0].number(264, 4), 0);
        const Block& walk = headers[1];
        EXPECT_EQ(walk.text(4), "hero/walk.caf");
        EXPECT_EQ(walk.number(260, 4), crc32("hero/walk.caf"));
        EXPECT_EQ(walk.number(264, 4), crc32("animations/hero.dba"));
        EXPECT_THAT(walk.floats(300, 3), ElementsAre(0, 10, 10));
        EXPECT_EQ(walk.i32(312), 1);
        EXPECT_THAT(walk.floats(372, 5), Pointwise(DoubleNear(1e-4), Numbers{0, 2, 0, 20, 2}));
    }
}

TEST(CryDatabaseTable, EachConditionTakesWhatItSays) {
    const std::string folder = R"({"inFolder": {"path": "Animations\\Hero\\"}})";
    const std::string tags = R"({"hasTags": {"tags": ["Combat", "loop"]}})";
    EXPECT_TRUE(takes(folder, "animations/HERO/deep/walk.caf"));
    EXPECT_FALSE(takes(folder, "animations/heroine/walk.caf"));
    EXPECT_TRUE(takes(tags, "a.caf", {"LOOP", "other", "combat"}));
    EXPECT_FALSE(takes(tags, "a.caf", {"combat"}));
    EXPECT_TRUE(takes(R"({"nameContains": {"substring": "Run"}})", "a/rerun.caf"));
    EXPECT_FALSE(takes(R"({"nameContains": {"substring": "run"}})", "run/a.caf"));
    EXPECT_TRUE(takes(R"({"pathContains": {"path": "run\\a"}})", "run/a.caf"));
    EXPECT_FALSE(takes(R"({"pathContains": {"path": "run", "not": true}})", "run/a.caf"));
    const std::string both = R"({"conditions": [)" + folder + "," + tags + "]}}";
    EXPECT_FALSE(takes(R"({"and": )" + both, "animations/hero/a.caf"));
    EXPECT_TRUE(takes(R"({"and": )" + both, "animations/hero/a.caf", {"combat", "loop"}));
    EXPECT_TRUE(takes(R"({"or": )" + both, "animations/hero/a.caf"));
    EXPECT_FALSE(takes(R"({"or": )" + both, "a.caf"));
    EXPECT_FALSE(takes("{}", "a.caf"));
}

TEST(CryDatabaseTable, TheFirstEntryWinsHoweverTheFileWasSaved) {
    const DatabaseTable table(bytes("\xEF\xBB\xBF{\"Entries\": [\r\n"
                                    R"({"PATH": "A\\One.dba", "Condition": {"InFolder": {"Path": "a"}}},)"
                                    R"({"path": "two.dba", "condition": {"inFolder": {"path": ""}}}]})"),
                              "table");
    EXPECT_EQ(table.database_for("a/x.caf", {}), "A/One.dba");
    EXPECT_EQ(table.database_for("b/x.caf", {}), "two.dba");
}

TEST(CryDatabaseTable, MistakesNameTheFile) {
    EXPECT_THAT(failure_of([] { takes(R"({"inFoldr": {}})", ""); }), StartsWith("table: unknown condition"));
    EXPECT_THAT(failure_of([] { DatabaseTable(bytes(R"({"entries": [{"path": "../a.dba"}]})"), "table"); }),
                HasSubstr("below the root"));
    EXPECT_THAT(failure_of([] { takes(std::string(5000, '[') + std::string(5000, ']'), ""); }), HasSubstr("nested"));
}

TEST(CryDatabaseTable, TagsComeFromBothFormsOfSettings) {
    EXPECT_THAT(read_animation_tags(bytes(R"({"build": {"tags": ["a", "b c"]}})"), ""), ElementsAre("a", "b c"));
    EXPECT_THAT(read_animation_tags(bytes("<AnimSettings><Tags>a, b c</Tags></AnimSettings>"), ""),
                ElementsAre("a", "b c"));
}

} // namespace
} // namespace smelt::test::cry

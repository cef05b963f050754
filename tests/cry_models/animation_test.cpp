#include "cry_models/fixtures.hpp"
#include "dialects/cryengine/models/chunks/intermediate.hpp"
#include "support/files.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

namespace smelt::test::cry {
namespace {

using namespace testing;

auto is_near(const Numbers& numbers) {
    return Pointwise(DoubleNear(1e-3), numbers);
}

File skeleton(const std::string& more = "") {
    return compile_model("hero.dae", collada("", skeleton_nodes(more))).files.at("hero.chr");
}

File clip_of(const std::string& channels, const std::string& more = "") {
    return compile_model("walk.dae", collada(channels, skeleton_nodes(more))).files.at("walk.i_caf");
}

std::string wave(const std::string& target, double height, int last_frame, double base = 0) {
    Numbers frames(last_frame + 1), values(last_frame + 1);
    for (int i = 0; i <= last_frame; ++i) {
        frames[i] = i;
        values[i] = base + height * std::sin(i / 25.0);
    }
    return channel(target, frames, values);
}

Clip compress(const File& source, const Files& files) {
    return parse_clip(compile_clip(source, files).files.at("walk.caf"));
}

/// The largest errors over all frames: in radians, then in metres.
std::pair<double, double> errors_of(const Joint& raw, const Joint& compressed) {
    double turn = 0, move = 0;
    for (const double frame : raw.rotation.times) {
        if (!compressed.rotation.keys.empty())
            turn = std::max(turn, angle(raw.rotation.at(frame), compressed.rotation.at(frame)));
        if (!compressed.position.keys.empty())
            move = std::max(move, distance(raw.position.at(frame), compressed.position.at(frame)));
    }
    return {turn, move};
}

auto is_within(double compression) {
    const double metres = std::sqrt(1e-8 * compression), rounding = 5e-7;
    return Pair(Le(2 * metres + rounding), Le(metres + rounding));
}

TEST(CryAnimation, AClipAloneGivesOnlyAnIntermediateInCentimetres) {
    const Products products = compile_model("walk.dae", collada(channel("hip/t.X", {0, 10}, {0, 2}), skeleton_nodes()));
    ASSERT_THAT(products.names(), ElementsAre("walk.i_caf"));
    const File& file = products.files.at("walk.i_caf");
    EXPECT_EQ(blocks_of(file, 0x100E).at(0).i32(0), 11);
    EXPECT_EQ(blocks_of(file, 0x1005).at(0).text(4), "root");
    EXPECT_THAT(blocks_of(file, 0x100D).at(1).floats(8 + 5 * 40, 10), is_near({100, 0, 100, 0, 0, 0, 1, 1, 1, 1}));
}

TEST(CryAnimation, BothPackedRotationsComeOutExactly) {
    const cryengine::RawClip raw{1, 0, {"hip"}, {{crc32("hip"), {{{0, 0, 1}, {0.1F, -0.7F, 0.5F, 0.5F}}}}}};
    const auto key = [&](const std::string& compression, bool big_endian, int size) {
        const Products products =
            compile_clip(cryengine::write_intermediate(raw, false), project(skeleton(), compression), big_endian);
        const File data = blocks_of(products.files.at("walk.caf"), 0x100D).at(1).data;
        return File(data.begin() + 20, data.begin() + 20 + size);
    };
    EXPECT_THAT(key("", false, 6), ElementsAre(0xF3, 0xB6, 0x5F, 0xC9, 0xAF, 0x44));
    EXPECT_THAT(key("", true, 6), ElementsAre(0xB6, 0xF3, 0xC9, 0x5F, 0x44, 0xAF));
    EXPECT_THAT(key(R"("compressionValue": 0)", false, 8), ElementsAre(0xBC, 0xBC, 0x2D, 0xF6, 0x95, 0x60, 0x5F, 0x49));
    EXPECT_THAT(key(R"("compressionValue": 0)", true, 8), ElementsAre(0xF6, 0x2D, 0xBC, 0xBC, 0x49, 0x5F, 0x60, 0x95));
}

TEST(CryAnimation, KeysStayWithinEachJointsThresholdInEitherByteOrder) {
    const std::string channels = wave("hip/z.ANGLE", 30, 300) + wave("hip/t.X", 0.1, 300) +
                                 wave("knee/z.ANGLE", 30, 300) + wave("tail/s.X", 0.5, 300, 1);
    const File source = clip_of(channels);
    const Files files = project(skeleton(), R"("perJointSettings": [{"key": "Knee", "value": {"multiply": 100}}])");
    const Clip raw = parse_clip(source), clip = compress(source, files);
    const Joint &hip = clip.at(crc32("hip")), &knee = clip.at(crc32("knee"));
    EXPECT_THAT(errors_of(raw.at(crc32("hip")), hip), is_within(10));
    EXPECT_THAT(errors_of(raw.at(crc32("knee")), knee), AllOf(is_within(1000), Not(is_within(10))));
    EXPECT_EQ(hip.rotation.format, 5);
    EXPECT_LT(hip.position.keys.size(), 100);
    EXPECT_LT(knee.rotation.keys.size(), hip.rotation.keys.size());
    EXPECT_THAT(knee.position.keys, IsEmpty());
    EXPECT_THAT(clip.at(crc32("tail")).scale.at(40), is_near({1 + 0.5 * std::sin(1.6), 1, 1}));
    EXPECT_FALSE(clip.contains(crc32("foot")));
    EXPECT_TRUE(clip.contains(crc32("root")));

    const Settings big_endian{{{"big_endian", true}}};
    const File swapped =
        compile_model("walk.dae", collada(channels, skeleton_nodes()), big_endian).files.at("walk.i_caf");
    const File bones = compile_model("hero.dae", collada("", skeleton_nodes()), big_endian).files.at("hero.chr");
    Files swapped_files = files;
    swapped_files["../../chars/hero.chr"] = bones;
    const File caf = compile_clip(swapped, swapped_files, true).files.at("walk.caf");
    EXPECT_TRUE(parse_clip(swapped) == raw);
    EXPECT_TRUE(parse_clip(caf) == clip);
    EXPECT_EQ(blocks_of(caf, 0x3002).at(0).number(0, 4), 0x80000000);
}

TEST(CryAnimation, JointsAreKeptOrDeletedAsAsked) {
    const File source = clip_of(wave("hip/t.X", 1, 9) + wave("extra/t.X", 1, 9),
                                "<node id='extra'><translate sid='t'>0 0 0</translate></node>");
    const Files files = project(skeleton(), R"("compressionValue": 0, "perJointSettings":
        {"hip": {"state": "delete"}, "foot": {"state": "keep"}, "wing": {"multiply": 2}})");
    const Products products = compile_clip(source, files);
    const Clip clip = parse_clip(products.files.at("walk.caf"));
    EXPECT_THAT(clip, UnorderedElementsAre(Key(crc32("root")), Key(crc32("foot"))));
    EXPECT_EQ(clip.at(crc32("foot")).rotation.keys.size(), 10);
    EXPECT_THAT(products.warnings, ElementsAre(HasSubstr("no joint 'wing'")));
}

TEST(CryAnimation, TheRootStartsAtTheOrigin) {
    const File source = clip_of(channel("root/t.X", {0, 30}, {5, 7}) + channel("root/z.ANGLE", {0, 30}, {90, 90}));
    const File caf = compile_clip(source, project(skeleton())).files.at("walk.caf");
    const Joint root = parse_clip(caf).at(crc32("root"));
    EXPECT_THAT(root.position.keys, ElementsAre(is_near({0, 0, 0}), is_near({0, -2, 0})));
    EXPECT_THAT(root.rotation.at(15), is_near({0, 0, 0, 1}));
    const Block motion = blocks_of(caf, 0x3002).at(0);
    EXPECT_EQ(motion.data.size(), 132);
    EXPECT_EQ(motion.i32(20), 30);
    EXPECT_THAT(motion.floats(24, 5), is_near({2, 0, 0, 2, 0}));
}

TEST(CryAnimation, ALocatorGivesTheRootItsMotion) {
    const std::string locator =
        "<node id='Locator_Locomotion' type='JOINT'><translate sid='t'>0 0 0</translate></node>";
    const File source =
        clip_of(channel("Locator_Locomotion/t.Y", {0, 30}, {1, 4}) + channel("hip/t.Y", {0, 30}, {1, 4.5}), locator);
    const Clip clip = compress(source, project(skeleton(locator)));
    EXPECT_THAT(clip.at(crc32("root")).position.at(30), is_near({0, 3, 0}));
    EXPECT_THAT(clip.at(crc32("hip")).position.keys, ElementsAre(is_near({0, 0, 1}), is_near({0, 0.5, 1})));
}

TEST(CryAnimation, AnAdditiveClipHoldsDifferencesFromItsFirstFrame) {
    const File source = clip_of(channel("hip/z.ANGLE", {0, 10}, {30, 120}) + channel("knee/t.X", {0, 10}, {1, 1}));
    const File caf = compile_clip(source, project(skeleton(), "", R"("additive": true,)")).files.at("walk.caf");
    const Clip clip = parse_clip(caf);
    EXPECT_EQ(blocks_of(caf, 0x3002).at(0).i32(0), 1);
    EXPECT_EQ(clip.at(crc32("hip")).rotation.times.back(), 9);
    EXPECT_NEAR(angle(clip.at(crc32("hip")).rotation.at(9), {0, 0, 0, 1}), std::numbers::pi / 2, 1e-3);
    EXPECT_FALSE(clip.contains(crc32("knee")));
}

TEST(CryAnimation, OlderIntermediatesHaveTicksAndLogarithms) {
    cryengine::ChunkWriter old(false);
    cryengine::FieldWriter keys = old.fields().put<std::uint32_t>(2, crc32("hip"));
    keys.put<int>(1600).put<float>(0, 0, 100, 0, 0, 0).put<int>(2240).put<float>(400, 0, 100, 0, 0, 0.5);
    old.add(cryengine::ChunkType::Controller, 0x827, keys);
    const Joint hip = compress(old.finish(), project(skeleton())).at(crc32("hip"));
    EXPECT_THAT(hip.position.at(1), is_near({1, 0, 1}));
    EXPECT_THAT(hip.rotation.at(4), is_near({0, 0, -std::sin(0.5), std::cos(0.5)}));
}

TEST(CryAnimation, SettingsGiveTheSameHoweverTheyWereSaved) {
    const File source = clip_of(wave("hip/z.ANGLE", 30, 60) + wave("knee/z.ANGLE", 30, 60) + wave("tail/t.X", 1, 60));
    Files files = project(skeleton(), R"("compressionValue": 50, "perJointSettings": [
        {"key": "hip", "value": {"multiply": 9}}, {"key": "tail", "value": {"state": "delete"}}])");
    const Files expected = compile_clip(source, files).files;
    EXPECT_NE(compile_clip(source, project(skeleton())).files, expected);
    files["../skeletonlist.xml"] =
        bytes("\xEF\xBB\xBF<skeletonlist>\r\n<SKELETON Name='Hero' FILE='Chars\\Hero.chr'/>\r\n</skeletonlist>");
    for (const char* settings :
         {"\xEF\xBB\xBF{\"Build\": {\r\n\"SKELETONALIAS\": \"HERO\", \"Compression\": {\"compressionvalue\": 50,\r\n"
          "\"PerJointSettings\": {\"Hip\": {\"Multiply\": 9}, \"Tail\": {\"State\": \"Delete\"}}}}}\r\n",
          "\xEF\xBB\xBF\r\n<AnimSettings><skeleton Value='hero'/><CompressionSettings><Compression value='50'/>\r\n"
          "<PerBoneCompression><Bone Name='hip' Multiply='9'/><Bone NameContains='AI' Delete='1'/>"
          "</PerBoneCompression></CompressionSettings></AnimSettings>"}) {
        files["walk.animsettings"] = bytes(settings);
        EXPECT_EQ(compile_clip(source, files).files, expected) << settings;
    }
}

TEST(CryAnimation, FailuresNameTheFileAndTheCause) {
    const File source = clip_of(wave("hip/t.X", 1, 9));
    const auto failure = [&](const std::string& name, const char* contents) {
        Files files = project(skeleton());
        files.erase(name);
        if (contents) files[name] = bytes(contents);
        return failure_of([&] { compile_clip(source, files); });
    };
    EXPECT_THAT(failure("walk.animsettings", nullptr), HasSubstr("there is no 'walk.animsettings'"));
    EXPECT_THAT(failure("walk.animsettings", "{\n,"), StartsWith("walk.animsettings:2: the JSON is broken"));
    EXPECT_THAT(failure("walk.animsettings", "{}"), StartsWith("walk.animsettings: no skeleton alias"));
    EXPECT_THAT(failure("walk.animsettings", R"({"build": {"compression": {"compressionValue": -1}}})"),
                HasSubstr("from zero up"));
    EXPECT_THAT(failure("../skeletonlist.xml", nullptr), HasSubstr("there is no '../SkeletonList.xml'"));
    EXPECT_THAT(failure("../skeletonlist.xml", "<a/>"), HasSubstr("alias 'hero' is not in '../SkeletonList.xml'"));
    EXPECT_THAT(failure("../../chars/hero.chr", nullptr), HasSubstr("no skeleton '../../chars/hero.chr'"));
    EXPECT_THAT(failure("../../chars/hero.chr", "text"), StartsWith("../../chars/hero.chr: this is no chunk file"));
    const File stranger = compile_model("a.dae", collada("", "<node id='x' type='JOINT'/>")).files.at("a.chr");
    EXPECT_THAT(failure_of([&] { compile_clip(source, project(stranger)); }), HasSubstr("none of the clip's joints"));
}

TEST(CryAnimation, ARealWalkShrinksWithinItsThresholds) {
    const auto folder = corpus_path("models/collada");
    if (!folder) GTEST_SKIP() << "no corpus";
    const Products walk = compile_model("walk.dae", load(*folder + "/pab_walk.dae"));
    ASSERT_THAT(walk.names(), ElementsAre("walk.i_caf"));
    const File& source = walk.files.at("walk.i_caf");
    const File bones = compile_model("hero.dae", load(*folder + "/pab_skeleton.dae")).files.at("hero.chr");
    const std::uint32_t root = crc32(parse_geometry(bones).bones.at(0).name);
    const Clip raw = parse_clip(source);
    std::size_t before = source.size();
    for (const int value : {1, 10, 100}) {
        const File caf =
            compile_clip(source, project(bones, fmt::format(R"("compressionValue": {})", value))).files.at("walk.caf");
        const Clip clip = parse_clip(caf);
        EXPECT_GT(clip.size(), raw.size() / 4);
        for (const auto& [id, joint] : clip) {
            if (id == root) continue;
            EXPECT_THAT(errors_of(raw.at(id), joint), is_within(value));
        }
        EXPECT_LT(caf.size(), before);
        before = caf.size();
        RecordProperty(fmt::format("bytes_at_{}", value), fmt::format("{} of {}", caf.size(), source.size()));
    }
}

} // namespace
} // namespace smelt::test::cry

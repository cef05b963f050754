#include "dialects/cryengine/textures/compiler.hpp"
#include "error_of.hpp"
#include "support/files.hpp"

#include <gmock/gmock.h>

namespace smelt::cryengine {
namespace {

using test::error_of;
using testing::ElementsAre;
using testing::HasSubstr;

struct Asking {
    ImageTraits image{"rock.tif", 64, 64};
    std::string file_settings;
    Properties overrides;
    const Ini* ini = &Ini::built_in();
    std::string platform = "pc";

    std::string raw() const {
        return answer_preset(*ini, *ini->find_platform(platform), overrides,
                             to_subject({image, parse_file_settings(file_settings)}));
    }
    PresetAnswer answer() const { return read_preset_answer(raw()); }
    std::string operator[](const char* key) const { return std::string(setting(answer().settings, key)); }
};

TEST(CryProperties, FlagsTakeNumbersAndWords) {
    for (const char* yes : {"", "1", "-3", "TRUE", "yes", "Enable", "y", "t"}) EXPECT_TRUE(read_flag("k", yes)) << yes;
    for (const char* no : {"0", "False", "no", "disable", "N", "f"}) EXPECT_FALSE(read_flag("k", no)) << no;
    EXPECT_THAT(error_of([] { read_flag("mipmaps", "maybe"); }), HasSubstr("mipmaps=maybe"));
}

TEST(CryProperties, FileSettingsSurviveARoundTrip) {
    const std::string text = R"(/autooptimizefile=0 /preset=Normals /reduce="pc:0,es3:1")";
    EXPECT_EQ(spell_file_settings(parse_file_settings(text)), text);
    const Properties wanted{{"m", "1,2"}, {"note", "a /b=c"}, {"swizzle", ""}};
    EXPECT_EQ(parse_file_settings("\xef\xbb\xbf/M=1,2  /Note=\"a /b=c\" /swizzle= \r\n"), wanted);
    EXPECT_EQ(parse_file_settings(spell_file_settings(wanted)), wanted);
}

TEST(CryProperties, MalformedSettingsAreRefused) {
    for (const char* text : {"/mipmaps", "preset=A", "/=1", "/a=\"open", "/a=b c"}) {
        EXPECT_THROW(parse_file_settings(text), Error) << text;
    }
    EXPECT_THROW(spell_file_settings({{"a", "say \"x\""}}), Error);
}

TEST(CryIni, ReadsFilesAsPeopleSaveThem) {
    const Ini ini(
        "\xef\xbb\xbf; note\r\nGlobalReduce:ES3 = 1\r\n// note\r\n[_PresetAliases]\r\nOld=Older\r\nOlder=STONE\r\n"
        "Loop=Loop\r\n[Stone]\r\nPixelFormat:pc=BC3\r\nPixelFormat=BC1\r\npixelformat:Android=ETC2\r\n",
        "rc.ini");
    const Platform &pc = *ini.find_platform("PC"), &mobile = *ini.find_platform("gles3");
    EXPECT_THAT(ini.preset_names(), ElementsAre("Stone"));
    EXPECT_EQ(preset_settings(ini, pc, "old"), (Properties{{"pixelformat", "BC1"}, {"preset", "Stone"}}));
    EXPECT_EQ(ini.preset("stone", mobile).at("pixelformat"), "ETC2");
    EXPECT_EQ(ini.globals(mobile), (Properties{{"globalreduce", "1"}}));
    EXPECT_TRUE(ini.globals(pc).empty());
    EXPECT_TRUE(preset_settings(ini, pc, "Loop").empty());
}

TEST(CryIni, ItsOwnPlatformsReplaceTheBuiltInOnes) {
    const Ini ini("[_platform]\nname=Cube, GC\nbigendian=1\npointersize=4\n", "rc.ini");
    ASSERT_EQ(ini.platforms().size(), 1U);
    EXPECT_TRUE(ini.find_platform("gc")->big_endian);
    EXPECT_EQ(ini.find_platform("cube")->pointer_size, 4);
    EXPECT_EQ(ini.find_platform("pc"), nullptr);
}

TEST(CryIni, ErrorsNameTheLine) {
    for (const char* text : {"\n[open", "a=1\njunk", "[_platform]\nbigendian=perhaps", "\n[_platform]\n", "\n=1"}) {
        EXPECT_THAT(error_of([&] { const Ini ini(text, "rc.ini"); }), HasSubstr("rc.ini:2: ")) << text;
    }
}

TEST(CryPresets, NameAndShapeChooseWhenNothingElseDoes) {
    const std::vector<std::pair<ImageTraits, const char*>> cases{
        {{"a_cch.tif", 78, 66}, "ColorChart"},
        {{"a_bump.tif", 8, 8}, "NormalsFromDisplacement"},
        {{"my rock_SPEC_2.tif", 8, 8}, "Reflectance"},
        {{"a_ddn", 8, 8}, "Normals"},
        {{"a_ddna.tif", 8, 8}, "NormalsWithSmoothness"},
        {{"a_special.tif", 8, 8}, "Albedo"},
        {{"a_mask.tif", 8, 8}, "Albedo"},
        {{"a_cm.tif", 48, 8}, "EnvironmentProbeHDR"},
        {{"sky.HDR", 16, 8}, "EnvironmentProbeHDR"},
        {{"a_cm.tif", 8, 8}, "ReferenceImage"},
        {{"a.tif", 8, 8, true}, "AlbedoWithGenericAlpha"},
        {{"a.tif", 8, 12}, "ReferenceImage"},
    };
    for (const auto& [image, preset] : cases) EXPECT_EQ(Asking{image}["preset"], preset) << image.file_name;
}

TEST(CryPresets, TheCommandLineBeatsTheFileWhichBeatsTheName) {
    Asking asking{{"a_ddn.tif", 8, 8}, "/preset=Diffuse_lowQ"};
    EXPECT_EQ(asking["preset"], "Albedo");
    asking.overrides = {{"preset", "greyscale"}};
    EXPECT_EQ(asking["preset"], "Greyscale");
    asking.overrides = {{"preset", "Albedoo"}};
    EXPECT_THAT(error_of([&] { asking.raw(); }), HasSubstr("unknown preset 'Albedoo'"));

    const PresetAnswer unknown = Asking{{"a_ddn.tif", 8, 8}, "/preset=Lost"}.answer();
    EXPECT_EQ(unknown.settings.at("preset"), "Normals");
    EXPECT_THAT(unknown.warnings, ElementsAre(HasSubstr("'Lost'")));
}

TEST(CryPresets, TheLongestMaskPicksACustomPreset) {
    const Ini ini("[Variant]\nfilemasks=*_ddn*\n[Normals]\nfilemasks=*_ddn*\n[Icon]\nfilemasks=*.png, ui_*\n"
                  "[Hero]\nfilemasks=hero?_*_ddn*\n[Any]\n",
                  "rc.ini");
    const auto preset = [&](const char* name) { return Asking{.image = {name, 8, 8}, .ini = &ini}["preset"]; };
    EXPECT_EQ(preset("rock_ddn.tif"), "Normals");
    EXPECT_EQ(preset("Hero1_arm_ddn.tif"), "Hero");
    EXPECT_EQ(preset("ui_ok.tif"), "Icon");
    EXPECT_EQ(preset("rock.tif"), "Albedo");
}

TEST(CryPresets, AnOlderIniServesUnderItsOwnNames) {
    const Ini ini("[Diffuse_highQ]\nsrgb=1\nhighpass=5\n[Normalmap_highQ]\nsrgb=0\n", "rc.ini");
    EXPECT_EQ((Asking{.image = {"a_ddn.tif", 8, 8}, .ini = &ini}["preset"]), "Normalmap_highQ");
    const Asking colour{.image = {"a.tif", 8, 8, true}, .ini = &ini};
    EXPECT_EQ(colour["colorspace"], "sRGB,auto");
    EXPECT_THAT(colour.answer().warnings, ElementsAre(HasSubstr("highpass=5 is not supported")));
}

TEST(CryPresets, EachLevelBeatsTheOneBelow) {
    const Ini ini("ser=3\ndecal=3\n[P]\nmc=2\nser=2\ndecal=2\n", "rc.ini");
    const Asking asking{
        .file_settings = "/preset=P /cm_diff=1 /mc=1 /ser=1 /decal=1", .overrides = {{"decal", "4"}}, .ini = &ini};
    EXPECT_EQ(asking["cm_diff"] + asking["mc"] + asking["ser"] + asking["decal"], "1234");
}

TEST(CryPresets, TheAnswerChangesOnlyWithWhatConcernsTheImage) {
    const Ini first("[P]\nmc=1\n[Q]\nmc=1", "rc.ini"),
        other("verbose=2\n[P]\nmc=1\nfilemasks=x*\nmc:es3=0\n[Q]\nmc=0", "rc.ini"), edited("[P]\nmc=0", "rc.ini");
    const std::string answer = Asking{.file_settings = "/preset=P", .ini = &first}.raw();
    EXPECT_EQ(answer, (Asking{.file_settings = "/preset=P", .overrides = {{"threads", "4"}}, .ini = &other}.raw()));
    EXPECT_NE(answer, (Asking{.file_settings = "/preset=P", .ini = &edited}.raw()));
}

TEST(CryPresets, ReduceFollowsThePlatformTheGlobalAndTheLegacyRule) {
    const std::string list = R"(/reduce="ps4:1,android:2,pc:9")";
    EXPECT_EQ((Asking{.file_settings = list}["reduce"]), "5");
    EXPECT_EQ((Asking{.file_settings = list, .platform = "es3"}["reduce"]), "2");
    EXPECT_EQ((Asking{.file_settings = list, .platform = "xb1"}["reduce"]), "1");
    EXPECT_EQ((Asking{.file_settings = "/reduce=-7", .overrides = {{"globalreduce", "3"}}}["reduce"]), "1");
    EXPECT_EQ((Asking{.file_settings = "/reduce=-1"}["reduce"]), "0");

    const ImageTraits large{"a.tif", 1024, 8};
    EXPECT_EQ((Asking{large}["reduce"]), "0");
    EXPECT_EQ((Asking{large, "/reduce=0"}["reduce"]), "1");
    EXPECT_EQ((Asking{large, "/reduce=2"}["reduce"]), "2");
    EXPECT_EQ((Asking{large, "/autooptimizefile=0"}["reduce"]), "0");
    EXPECT_EQ((Asking{large, "/reduce=0", {{"autooptimize", "0"}}}["reduce"]), "0");
}

TEST(CryPresets, ConsolesThatTileAreNotSupported) {
    for (const char* platform : {"X360", "ps3", "wiiu"}) {
        EXPECT_THAT(error_of([&] { Asking{.platform = platform}.raw(); }), HasSubstr("not supported"));
    }
}

TEST(CryPresets, RealSidecarsAreRead) {
    const auto folder = test::corpus_path("cryengine/o3de/");
    if (!folder) GTEST_SKIP();
    const auto asking = [&](const std::string& name) {
        const Bytes text = test::load(*folder + name + ".tif.exportsettings");
        return Asking{.file_settings = std::string(as_text(text)), .platform = "android"};
    };
    EXPECT_EQ(asking("ProxyGray_ddna")["pixelformatalpha"], "EAC_R11");
    EXPECT_EQ(asking("grass_atlas_diff")["reduce"], "2");
    EXPECT_EQ(asking("ReplaceMeCm").answer().diffuse_settings.at("cm_ftype"), "cosine");
}

} // namespace
} // namespace smelt::cryengine

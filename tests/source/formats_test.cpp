// QC, VMT, .mca and .gitignore text, with no project.

#include "base/text.hpp"
#include "dialects/source/models/qc.hpp"
#include "dialects/source/project/gitignore.hpp"
#include "dialects/source/project/mca.hpp"
#include "dialects/source/project/vmt.hpp"
#include "support/seeds.hpp"

#include <gmock/gmock.h>

namespace smelt::source {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;
using Files = std::map<std::string, std::string>;
using Words = std::vector<std::string>;

Qc read(const std::string& text, const Files& others = {}) {
    test::keep_seed("qc", as_bytes(text));
    return read_qc(as_bytes(text), "a.qc", [&](const std::string& path) -> std::optional<ByteView> {
        if (path == "a.qc") return as_bytes(text);
        const auto found = others.find(fold_case(path));
        return found == others.end() ? std::nullopt : std::optional(as_bytes(found->second));
    });
}

Words inputs(const std::string& text, const Files& others = {}) {
    Words paths;
    std::ranges::transform(read(text, others).inputs, std::back_inserter(paths), &QcInput::path);
    return paths;
}

std::string failure(const std::function<void()>& work) try {
    work();
    return "none";
} catch (const Error& error) {
    return to_string(error.diagnostic().place) + ": " + error.what();
}

TEST(Qc, FindsTheFileOfEveryCommandThatNamesOne) {
    EXPECT_THAT(inputs(R"(
        $BODY a body ; $body no no
        $model b "head.smd" { flexfile "face.vta" { flex smile frame 1 }
            eyelid upper "lids" lowerer 1 -0.2 }
        $bodygroup hats { studio "hat a.smd" blank studio hat_b }
        # $body no no
        /* $body no
           no */
        $animation a_run run fps 30
        $lod 20 { replacemodel body body_lod replacemodel head.smd blank removemodel gone }
        $shadowlod { replacemodel body shadow }
        $collisionjoints ragdoll { $mass 60 }
        $proceduralbones rules.vrd
        $keyvalues { prop_data { $body no no } }
        $includemodel "shared/anims.mdl" // $body no no
    )"),
                ElementsAre("body", "head.smd", "face.vta", "lids", "hat a.smd", "hat_b", "run", "body_lod", "shadow",
                            "ragdoll", "rules.vrd"));
}

TEST(Qc, TellsASequencesAnimationsFromItsOptions) {
    EXPECT_THAT(inputs(R"(
        $animation a_mid mid
        $sequence one "loop" loop activity ACT_IDLE 1 fps 30 subtract other 0
        $sequence aim {
            left A_MID right.smd blend yaw -45 45
            { event AE_SOUND 3 "step" } addlayer breathe
            ikrule lfoot footstep contact 4
            keyvalues { faceposer { type gesture } }
            last ACT_RUN 1
        }
    )"),
                ElementsAre("mid", "loop", "left", "right.smd", "last"));
}

TEST(Qc, TriesEveryExtensionUnlessOneIsGiven) {
    const Qc qc = read("$body a box\n$body b lid.SMD");
    EXPECT_THAT(qc.inputs.at(0).candidates, testing::IsSupersetOf({"box.smd", "box.dmx", "box.fbx", "box.vrm"}));
    EXPECT_THAT(qc.inputs.at(1).candidates, ElementsAre("lid.SMD"));
}

TEST(Qc, FollowsFoldersMacrosAndVariablesThroughIncludes) {
    const Files shared{{"../shared/defs.qci", "\xEF\xBB\xBF$definevariable Dir anims\r\n"
                                              "$definemacro clip name rate \\\\\r\n"
                                              "$sequence $name$ $dir$/$name$_loop \\\\ why\r\n"
                                              "$sequence b$name$ \"$name$.smd\"\r\n"
                                              "$pushd deep\r\n"}};
    EXPECT_THAT(inputs("$cd meshes\n$include \"..\\Shared\\Defs.qci\"\n$Clip walk 30\n$popd\n$body a ..\\top", shared),
                ElementsAre("meshes/deep/anims/walk_loop", "meshes/deep/walk.smd", "top"));
}

TEST(Qc, NamesItsModelInsideTheModelsFolder) {
    EXPECT_EQ(read("$modelname \"\\props\\Box\"").model, "props/Box.mdl");
    EXPECT_THAT(failure([] { read("\n$modelname ../../x.mdl"); }), StartsWith("a.qc:2: the $modelname"));
}

TEST(Qc, RefusesWhatWouldNeverEndAtItsLine) {
    EXPECT_EQ(
        failure([] { read("$include b.qci", {{"b.qci", "\r\n$include C.qci"}, {"c.qci", "\n\n$include a.qc"}}); }),
        "C.qci:3: an include cycle: a.qc -> b.qci -> C.qci -> a.qc");
    EXPECT_THAT(failure([] { read("$definemacro m \\\\\n$m\n$m"); }), StartsWith("a.qc:2: a macro cycle"));

    Files deep, wide;
    std::string doubling = "$definevariable v x\n";
    for (int i = 0; i < 70; ++i) {
        const std::string next = "$include " + std::to_string(i + 1) + "\n";
        deep[std::to_string(i)] = next;
        wide[std::to_string(i)] = i < 50 ? next + next : "";
        doubling += "$redefinevariable v $v$$v$\n";
    }
    EXPECT_EQ(failure([&] { read("$include 0", deep); }), "62:1: includes and macros nest more than 64 deep");
    EXPECT_THAT(failure([&] { read("$include 0", wide); }), HasSubstr("used more than 20000 times"));
    EXPECT_EQ(failure([&] { read(doubling); }), "a.qc:14: a word is longer than 4096 bytes");
}

TEST(Qc, SaysWhereItsSyntaxBreaks) {
    EXPECT_EQ(failure([] { read("\n$include gone.qci"); }), "a.qc:2: there is no 'gone.qci' to include");
    EXPECT_EQ(failure([] { read("$body a\n$staticprop"); }), "a.qc:1: $body lacks an argument");
    EXPECT_EQ(failure([] { read("\r\r$body a \"b"); }), "a.qc:3: this quote is never closed");
}

TEST(Vmt, ListsTexturesAndMaterialsButNotWhatTheEngineSupplies) {
    const Vmt vmt = read_vmt(R"(Water {
        $BaseTexture2 "Rock\Moss.vtf"  $envmap env_cubemap  $reflecttexture _rt_WaterReflection
        $bottommaterial nature/under  $detail "x360" [$X360]  $mine own  $surfaceprop dirt
        "GPU>=1?$bumpmap" bump
        Water_DX8 { $dudvmap old }
        Proxies { Animated { $basetexture no } }
    })");
    Words paths;
    std::ranges::transform(vmt.references(Words{"$mine"}), std::back_inserter(paths), &MaterialReference::path);
    EXPECT_THAT(paths, ElementsAre("materials/Rock/Moss.vtf", "materials/nature/under.vmt", "materials/own.vtf",
                                   "materials/bump.vtf", "materials/old.vtf"));
    EXPECT_EQ(failure([] { read_vmt("\npatch { insert { } }", "m.vmt"); }), "m.vmt:2: this patch has no `include`");
}

std::string mca_with(const std::string& more) {
    return R"({"id": "a", "type": "texture", "contentFiles": ["materialsrc\\a.png"], "gameFiles": ["a.vtf"])" + more +
           "}";
}

std::string problem_of(const std::string& text) {
    const auto problem = read_mca(text, "a.mca").problem;
    return problem ? to_string(problem->place) + ": " + problem->message : "none";
}

TEST(Mca, ReadsOptionsAsModCompanionWritesThem) {
    const Mca mca = read_mca("\xEF\xBB\xBF" + mca_with(R"(, "vtfOptions": {"version": 7.5, "format": "DXT5",
        "gammaCorrectAmount": "2.2", "fromat": 1, "flags": [],
        "hotspot": [{"x0": 0, "y0": 0, "x1": 8, "y1": 4, "flags": {"randomRotation": true}}]})"),
                             "a.mca");
    ASSERT_FALSE(mca.problem);
    EXPECT_THAT(mca.content_files, ElementsAre("materialsrc/a.png"));
    EXPECT_EQ(mca.vtf_options.text("version"), "7.5");
    EXPECT_EQ(mca.vtf_options.text("format"), "dxt5");
    EXPECT_EQ(mca.vtf_options.number("gammaCorrectAmount"), 2.2);
    EXPECT_TRUE(mca.vtf_options.tables("hotspot").at(0).flag("randomRotation"));
    EXPECT_THAT(mca.warnings.at(0).message, HasSubstr("did you mean 'format'"));
}

TEST(Mca, SaysWhyItIsInvalid) {
    EXPECT_EQ(problem_of(mca_with(R"(, "contentFiles": [])")), "a.mca:1: this asset lists no content files");
    for (const char* path : {"../a.vtf", "/etc/a.vtf", "C:\\\\a.vtf", "x\\\\..\\\\..\\\\a.vtf"}) {
        EXPECT_THAT(problem_of(mca_with(std::string(R"(, "gameFiles": [")") + path + "\"]")),
                    HasSubstr("inside the mod"));
    }
    EXPECT_THAT(problem_of(mca_with(",\n\"vtfOptions\": {\n\"format\": \"DXT9\"}")),
                StartsWith("a.mca:3: format can't"));
    EXPECT_THAT(failure([] { read_mca("{\n\"id\": 1,\n}", "a.mca"); }), StartsWith("a.mca:3: this is no JSON"));
    EXPECT_THAT(failure([] { read_mca(std::string(100'000, '['), "a.mca"); }), HasSubstr("more than 32 deep"));
}

TEST(Mca, EditingKeepsOtherKeysAndTheFilesManner) {
    const std::string before =
        "{\r\n\t\"z\": 1,\r\n\t\"vtfOptions\": {\r\n\t\t\"noMips\": true,\r\n\t\t\"new\": 2\r\n\t},\r\n"
        "\t\"a\": \"é\"\r\n}";
    EXPECT_EQ(with_options(before, "", {{{"noMips", std::nullopt}, {"format", "dxt5"}, {"gammaCorrectAmount", 2.2}}}),
              "{\r\n\t\"z\": 1,\r\n\t\"vtfOptions\": {\r\n\t\t\"new\": 2,\r\n\t\t\"format\": \"DXT5\",\r\n"
              "\t\t\"gammaCorrectAmount\": \"2.2\"\r\n\t},\r\n\t\"a\": \"é\"\r\n}");
    EXPECT_EQ(with_options(mca_with(""), "", {{{"format", std::nullopt}}}), mca_with(""));
    EXPECT_THROW(with_options(before, "", {{{"view", "source"}}}), Error);
}

TEST(Gitignore, RewritesOnlyItsOwnSection) {
    const std::string first = with_ignored("mine\r\n*.bak", {"game/a [1].vtf"});
    EXPECT_THAT(first, StartsWith("mine\r\n*.bak\r\n# BEGIN smelt"));
    EXPECT_THAT(first, testing::EndsWith("\r\n/game/a \\[1].vtf\r\n# END smelt\r\n"));
    EXPECT_EQ(with_ignored(first + "after\n", {"b"}), with_ignored("mine\r\n*.bak", {"b"}) + "after\n");

    const std::string unclosed = first.substr(0, first.find("# END")) + "theirs\r\n";
    EXPECT_THAT(with_ignored(with_ignored(unclosed, {"b"}), {"c"}), HasSubstr("theirs\r\n"));
}

} // namespace
} // namespace smelt::source

#include "rc/harness.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;
using testing::ContainsRegex;

struct Line : Rc {
    Line() {
        write("Art/a_diff.tif", tif());
        write("Art/Sub/b é.TIF", tif("/preset=Normals"));
    }
};

TEST_F(Line, WithNoArgumentsItNamesItsFoldersAndHelpListsTheKeys) {
    EXPECT_THAT(rc("").out, testing::AllOf(HasSubstr("smelt-rc 0."), HasSubstr(*this / "rc")));
    EXPECT_THAT(rc("/help").out, testing::AllOf(HasSubstr("/animConfigFolder"), HasSubstr("/pixelformat")));
}

TEST_F(Line, EverySpellingOfAMaskFindsTheSameFiles) {
    const Words both{"Art/Sub/b é.dds", "Art/a_diff.dds"};
    for (const std::string& spec : Words{"'*.tif'", "'*.*'", R"('art\*.TIF')", "art", "'" + *this / "Art/*.tif'",
                                         R"('c:\ART\*.t?f' /drives=c=.)", "'a*.tif;b*.tif'"}) {
        EXPECT_EQ(rc(spec + " /REFRESH").status, 0) << spec;
        EXPECT_EQ(created(), both) << spec;
    }
    rc(R"('art\*.tif' /recursive=0 -refresh)");
    EXPECT_THAT(created(), ElementsAre("Art/a_diff.dds"));
    rc("'*.tif' /refresh '/exclude=a_*'");
    EXPECT_THAT(created(), ElementsAre("Art/Sub/b é.dds"));
    EXPECT_EQ(rc("'*.none'").status, 0);
    EXPECT_THAT(rc(R"('q:\*.tif')").out, HasSubstr("SMELT_RC_DRIVES"));
}

TEST_F(Line, TheTargetRootMirrorsTheSourceRootAndIsNotScanned) {
    write("Art/Out/old.tif", tif());
    EXPECT_EQ(rc(R"('sub\*.tif;a_diff.tif;out\..\*.tif' /sourceroot=art /targetroot='Art\Out' /dependencies=deps.txt)")
                  .status,
              0);
    EXPECT_THAT(list("Art/Out"), ElementsAre("Sub/b é.dds", "a_diff.dds", "old.tif"));
    EXPECT_THAT(read("deps.txt"), HasSubstr(*this / "Art/a_diff.tif=" + *this / "Art/Out/a_diff.dds\n"));
    EXPECT_EQ(fs::last_write_time(*this / "Art/Out/a_diff.dds"), fs::last_write_time(*this / "Art/a_diff.tif"));
    rc("'*.*' /sourceroot=Art/Sub /targetroot=Copy /copyonly");
    EXPECT_EQ(read("Copy/b é.TIF"), read("Art/Sub/b é.TIF"));
}

TEST_F(Line, OnlyWhatDiffersInContentOrSettingsIsWrittenAgain) {
    const auto ini = [](const std::string& format) {
        return "\xef\xbb\xbf[Albedo]\r\nPixelFormat=" + format + "\r\n[Normals]\r\npixelformat=BC5s\r\n";
    };
    write("rc/RC.INI", ini("BC1"));
    write("Art/a_diff.dds", "from another tool");
    rc("'*.tif'");
    const std::string first = read("Art/a_diff.dds");
    EXPECT_THAT(first, StartsWith("DDS "));
    write("Art/a_diff.tif", tif());
    rc("'*.tif'");
    EXPECT_THAT(created(), IsEmpty());
    write("rc/RC.INI", ini("BC7"));
    rc("'*.tif'");
    EXPECT_THAT(created(), ElementsAre("Art/a_diff.dds"));

    write("rc/RC.INI", ini("BC1"));
    rc("'*.tif'");
    write("Art/a_diff.dds", "damaged");
    fs::remove_all(*this / "rc/.smelt/cache");
    EXPECT_EQ(rc("'*.tif'").status, 0);
    EXPECT_EQ(read("Art/a_diff.dds"), first);
}

TEST_F(Line, SplitMipsGoWhenTheyAreNoLongerMade) {
    write("big.tif", tif("", {1, 2, 3, 255}, 128, 128));
    rc("big.tif /streaming");
    EXPECT_TRUE(has("big.dds.1"));
    rc("'big.*'");
    EXPECT_FALSE(has("big.dds.1"));
}

TEST_F(Line, EachLevelOfOptionsBeatsTheOneBefore) {
    write("c.tif", tif("/preset=P /reduce=1", {1, 2, 3, 255}, 256, 256));
    const auto width = [&](const std::string& line) {
        EXPECT_EQ(rc(line).status, 0);
        return dumped("c.dds", "/width");
    };
    write("rc/rc.ini", "[P]\npixelformat=A8R8G8B8");
    EXPECT_EQ(width("c.tif"), "128");
    write("rc/rc.ini", "[P]\npixelformat=A8R8G8B8\nreduce=2");
    EXPECT_EQ(width("c.tif"), "64");
    write("rc/rc.ini", "reduce=3\n[P]\npixelformat=A8R8G8B8\nreduce=2");
    EXPECT_EQ(width("c.tif"), "32");
    EXPECT_EQ(width("c.tif /reduce=0"), "256");
    write("rc/rc_options.txt", "\xef\xbb\xbfreduce=1\r\n\r\n/userdialog=0\r\n");
    EXPECT_EQ(width("c.tif /reduce=0 /userdialog"), "128");
    write("j.xml", R"(<RCJobs><Properties reduce="2"/><Job input="c.tif"/></RCJobs>)");
    EXPECT_EQ(width("/job=j.xml"), "64");
    write("j.xml", R"(<RCJobs><Properties reduce="2"/><Job input="c.tif" reduce="3"/></RCJobs>)");
    EXPECT_EQ(width("/job=j.xml"), "32");
}

TEST_F(Line, ABadFileIsNamedInTheLogsAndTheOthersAreCompiled) {
    write("Art/odd.tif", tif("/preset=Albedo", {}, 12, 20));
    write("Art/cut.cgf", "CrCh\x46\x07");
    write("Art/old.srf", "");
    const Result result = rc("'*.tif;*.cgf;*.srf' /logtime=0 /nosuchkey");
    EXPECT_EQ(result.status, 1);
    EXPECT_EQ(created().size(), 2U);
    EXPECT_THAT(read("rc/rc_log_errors.log"),
                ContainsRegex("---\n[^\n]*odd.tif\n\\[E\\]: /[^\n]*odd.tif: [^\n]*power"));
    EXPECT_THAT(read("rc/rc_log_errors.log"),
                testing::AllOf(HasSubstr("cut.cgf: "), HasSubstr("'srf' are not supported")));
    EXPECT_EQ(read("rc/rc_log_warnings.log"), "[W]: unknown key 'nosuchkey'\n");
    EXPECT_THAT(result.out, testing::EndsWith("     3 errors, 1 warnings.\n"));
    EXPECT_EQ(read("rc/rc_log.log"), result.out);

    EXPECT_EQ(rc("a_diff.tif /quiet /logfiles=1").out, "");
    EXPECT_FALSE(has("rc/rc_log.log"));
    EXPECT_EQ(read("rc/rc_log_errors.log"), "");
    rc("a_diff.tif /logprefix=logs/night_");
    EXPECT_THAT(read("logs/night_rc_log.log"), ContainsRegex("^     [0-9]+:[0-9][0-9] "));
}

TEST_F(Line, ExitStatuses) {
    write("warns.tif", tif("/preset=Nonsense"));
    EXPECT_EQ(rc("warns.tif").status, 0);
    EXPECT_EQ(rc("warns.tif /failonwarnings").status, 1);
    EXPECT_EQ(rc("warns.tif /WX").status, 1);
    EXPECT_EQ(rc("'*.tif' /WX /nosuchkey").status, 1);
    EXPECT_THAT(created(), IsEmpty());
    EXPECT_EQ(rc("absent.tif").status, 1);
    EXPECT_EQ(rc("absent.tif /skipmissing /threads=cores+2").status, 0);
    EXPECT_EQ(rc("a_diff.tif /p=Dreamcast").status, 100);
    EXPECT_THAT(read("rc/rc_log_errors.log"), HasSubstr("Dreamcast"));
}

TEST_F(Line, WaitPromptsAtTheEndOrAtBothEnds) {
    EXPECT_THAT(rc("a_diff.tif /wait").out,
                testing::AllOf(Not(HasSubstr("to start")), testing::EndsWith("Press Enter to end.\n")));
    EXPECT_THAT(rc("a_diff.tif /wait=4").out, testing::AllOf(StartsWith("Press Enter to start"), HasSubstr("to end")));
}

TEST_F(Line, StatisticsAreTheSameWhetherOrNotAnythingWasCompiled) {
    write("=sum.tif", tif("/reduce=1", {1, 2, 3, 255}, 256, 256));
    write("hero.dae", walking_collada());
    rc("'*.*' /statistics=1");
    const std::string sizes = read("rc/rc_stats_filesizes_xls.log");
    EXPECT_THAT(sizes, StartsWith("DestFileSizeInKB\tDestFileName\tPreset\tWidth\t"));
    EXPECT_THAT(sizes, testing::EndsWith("11\t'=sum.dds\tAlbedo\t128\t128\t0\t6\t11\tBC1\t1\t0\t" + path() + "\r\n"));
    EXPECT_THAT(read("rc/rc_stats_presetusage.log"),
                ContainsRegex("PRESET Albedo:\r\n +25% '[^']*=sum.dds' 43 KB -> 11 KB\r\n"));
    EXPECT_THAT(read("rc/rc_stats_materialdependencies.log"),
                HasSubstr("materialname='hero'\r\n    used by: '" + *this / "hero.dae'"));
    EXPECT_TRUE(has("rc/rc_stats_filedependencies.log"));
    rc("'*.tif;*.dae' /statistics=1");
    rc("'*.tif;*.dae' /statistics=1");
    EXPECT_THAT(read("rc/rc_stats_filesizes_xls.log"), HasSubstr("'=sum.dds\tAlbedo\t128"));
}

TEST_F(Line, JobFiles) {
    write("jobs/more.xml",
          R"(<RCJobs><Second><Job input="b*.tif" sourceroot="Art" targetroot="${out}\two"/></Second></RCJobs>)");
    write("jobs/main.xml", "\xef\xbb\xbf"
                           R"(<RCJobs>
<DefaultProperties Out="Default"/><Include file="MORE.xml"/>
<First><job Input="a_diff.tif" sourceroot="Art" targetroot="${OUT}"/></First>
<if p="PC"><Run Job="first"/></if><ifnot p="pc" skip="1"><Run Job="Second"/></ifnot>
<Loop><Run Job="Loop"/></Loop><Console><Job input="*.tif" p="ps4"/></Console>
</RCJobs>)");
    EXPECT_EQ(rc("/job=jobs/main.xml").status, 0);
    EXPECT_THAT(created(), ElementsAre("Default/a_diff.dds"));
    rc("/job=jobs/main.xml /jobtarget=Second /out=Given");
    EXPECT_THAT(created(), ElementsAre("Given/two/Sub/b é.dds"));
    EXPECT_THAT(rc("/job=jobs/main.xml /jobtarget=Loop").out, HasSubstr("main.xml:5: elements run each other"));
    EXPECT_THAT(rc("/job=jobs/main.xml /jobtarget=Console").out, HasSubstr("can't change the platform"));
}

TEST_F(Line, EachJobHasItsOwnOptionsAndItsOwnFailure) {
    write("j.xml", R"(<RCJobs><Job input="*.tif" sourceroot="Nowhere"/><Job input="*.tif" zip="a.pak"/>
<Job input="a_diff.tif" statistics="1"/><Job input="*.tif" refesh="1" WX="1"/><Job input="*.tif"/></RCJobs>)");
    EXPECT_THAT(rc("/job=j.xml").out, testing::EndsWith("2 errors, 1 warnings.\n"));
    EXPECT_THAT(created(), ElementsAre("Art/a_diff.dds"));
    EXPECT_TRUE(has("rc/rc_stats_presetusage.log"));
}

TEST_F(Line, TwoSourcesCannotHaveOneProduct) {
    write("Other/a_diff.tif", tif());
    EXPECT_THAT(rc("'Art/a_diff.tif;Other/a_diff.tif' /targetroot=Out").out, HasSubstr("a_diff.dds' too"));
}

TEST_F(Line, ListFiles) {
    write("list.txt", "\xef\xbb\xbf"
                      "A_DIFF.dds\r\nother.cgf\r\n\"Art\" \"sub\\b é.dds\"\r\n");
    EXPECT_EQ(rc("'*.dds' /listfile=list.txt /listformat={1}.tif /sourceroot=Art /targetroot=Out").out.find("[E]"),
              std::string::npos);
    EXPECT_THAT(created(), ElementsAre("Out/Sub/b é.dds", "Out/a_diff.dds"));
    write("list.txt", "@levels.pak|list.txt\n");
    EXPECT_THAT(rc("'*.tif' /listfile=list.txt").out, HasSubstr("not supported"));
}

TEST_F(Line, SettingsAreSavedInTheImageWithItsPermissionsKept) {
    const auto shared = fs::perms::owner_read | fs::perms::owner_write | fs::perms::group_write;
    fs::permissions(*this / "Art/a_diff.tif", shared);
    EXPECT_EQ(rc(R"(a_diff.tif '/savesettings=/reduce="pc:0,es3:1"')").status, 0);
    rc("a_diff.tif /savepreset=diffuse_lowq");
    EXPECT_THAT(rc("a_diff.tif /showsettings").out, HasSubstr(R"(/preset=Albedo /reduce="pc:0,es3:1")"));
    EXPECT_EQ(fs::status(*this / "Art/a_diff.tif").permissions(), shared);
    EXPECT_THAT(list("Art"), ElementsAre("Sub/b é.TIF", "a_diff.tif"));
}

struct Clips : Rc {
    void SetUp() override {
        write("Src/chars/hero.dae", walking_collada());
        write("Src/Animations/hero/walk.dae", walking_collada(2));
        write("Src/Animations/hero/run.dae", walking_collada(3));
        for (const char* name : {"hero", "walk", "run"}) ASSERT_EQ(rc(std::string(name) + ".dae").status, 0);
        remove("Src/chars/hero.i_caf");
        for (const std::string name : {"walk", "run"})
            write("Src/Animations/hero/" + name + ".animsettings", R"({"build": {"skeletonAlias": "hero"}})");
        write("Src/Animations/skeletonlist.xml",
              R"(<SkeletonList><Skeleton name="hero" file="Chars\Hero.chr"/></SkeletonList>)");
        write(
            "Src/Animations/DbaTable.json",
            R"({"entries": [{"path": "Animations/hero.dba", "condition": {"inFolder": {"path": "animations/hero/"}}}]})");
    }
};

TEST_F(Clips, TheManualsThreeSteps) {
    EXPECT_EQ(rc("walk.i_caf /animConfigFolder=Animations /sourceroot=Src /targetroot=Game /SkipDBA /refresh").status,
              0);
    EXPECT_THAT(list("Game"), ElementsAre("Animations/hero/walk.caf"));
    EXPECT_EQ(rc("'*.i_caf' /animConfigFolder=Animations /p=PC /sourceroot=Src /targetroot=Build /refresh").status, 0);
    EXPECT_THAT(list("Build"), ElementsAre("Animations/Animations.img", "Animations/hero.dba"));
    rc("walk.i_caf /sourceroot=Src /targetroot=One");
    EXPECT_EQ(read("One/Animations/hero.dba"), read("Build/Animations/hero.dba"));
    EXPECT_THAT(dumped("One/Animations/hero.dba", "/clips"),
                testing::AllOf(HasSubstr("hero/run.caf"), HasSubstr("hero/walk.caf")));
    for (const std::string platform : {"X360", "PS3"}) {
        rc("walk.i_caf /sourceroot=Src /targetroot=Game /SkipDBA /p=" + platform);
        EXPECT_EQ(dumped("Game/Animations/hero/walk.caf", "/big_endian"), "true");
    }
}

TEST_F(Clips, AMissingAliasFailsOnlyItsClip) {
    write("Src/Animations/hero/run.animsettings", R"({"build": {"skeletonAlias": "villain"}})");
    EXPECT_EQ(rc("'Src/Animations/hero/*.i_caf' /SkipDBA").status, 1);
    EXPECT_THAT(read("rc/rc_log_errors.log"), testing::AllOf(HasSubstr("run.i_caf"), HasSubstr("villain")));
    EXPECT_THAT(created(), ElementsAre("Src/Animations/hero/walk.caf"));
}

TEST_F(Clips, ADatabaseIsNotReplacedByOneThatLacksAClip) {
    const std::string line = "walk.i_caf /sourceroot=Src /targetroot=Build";
    rc(line + " /SkipDBA");
    rc("'*.i_caf' /sourceroot=Src /targetroot=Build");
    EXPECT_FALSE(has("Build/Animations/hero/walk.caf"));
    const auto whole = snapshot("Build");
    write("Src/Animations/hero/run.animsettings", "{");
    EXPECT_EQ(rc(line).status, 1);
    EXPECT_EQ(snapshot("Build"), whole);
}

TEST_F(Clips, SeveralSourceRootsShareTheirDatabases) {
    for (const std::string extension : {".i_caf", ".animsettings"})
        write("Mod/Animations/hero/jump" + extension, read("Src/Animations/hero/run" + extension));
    EXPECT_EQ(rc("'*.i_caf' '/sourceroot=Src;Mod' /targetroot=Build").status, 0);
    EXPECT_THAT(dumped("Build/Animations/hero.dba", "/clips"),
                testing::AllOf(HasSubstr("hero/jump.caf"), HasSubstr("hero/walk.caf")));
}

TEST_F(Clips, OneRunTakesAModelAllTheWayToItsClip) {
    remove("Src/Animations/hero/walk.i_caf");
    EXPECT_EQ(rc("'*.*' /sourceroot=Src /SkipDBA").status, 0);
    const std::string first = read("Src/Animations/hero/walk.caf");
    write("Src/Animations/hero/walk.dae", walking_collada(5));
    rc("'*.*' /sourceroot=Src /SkipDBA");
    EXPECT_NE(read("Src/Animations/hero/walk.caf"), first);
}

TEST_F(Clips, DebugDumpAndEditedMaterials) {
    EXPECT_EQ(rc("/refresh /debugdump hero.chr /overwriteextension=cgf").status, 0);
    EXPECT_THAT(read("Src/chars/hero.chr.dump"), HasSubstr("hero"));
    write("Src/chars/hero.mtl", "<Material/>");
    rc("hero.dae /refresh");
    EXPECT_EQ(read("Src/chars/hero.mtl"), "<Material/>");
}

} // namespace
} // namespace smelt::test

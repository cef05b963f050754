// Where scripts meet the rest of a project.

#include "cli/harness/scenario.hpp"

namespace smelt::test {
namespace {

using Scripted = Scenario;

TEST_F(Scripted, AMaterialNamesTheProductThatARuleReallyMakes) {
    write("smelt.lua", "env.output_resolver = function(name) return 'made/' .. name end\n"
                       "build('*.col', '$1.nrm'):from('$1.src'):using(function() return 'c', 'n' end)");
    write("content/rock.src", "");
    write("content/rock.material", "textures = {albedo = 'rock.col', normal = 'rock.nrm'}");
    ASSERT_EQ(build().status, 0);
    EXPECT_THAT(products(), ElementsAre("made/rock.col", "made/rock.nrm", "rock.material"));
    const Result material = smelt({"dump", "--json", "game/pc/rock.material"});
    EXPECT_EQ(material.at("/textures/albedo/file"), "made/rock.col");
    EXPECT_EQ(material.at("/textures/normal/file"), "made/rock.nrm");
}

TEST_F(Scripted, AMaterialDoesntGuessAToolsProduct) {
    configure(
        "[[rule]]\nmatch = '*.src'\ntype = 'command'\nrun = ['cp', '$(Input)', '$(Output)']\noutputs = ['t/$(Stem).dds']");
    write("content/rock.src", "");
    write("content/rock.material", "textures.albedo = 'rock.src'");
    EXPECT_THAT(build().err, HasSubstr("rock.material:1: error: the name of what 'rock.src' makes isn't known"));
}

TEST_F(Scripted, ProductsMoveWhenTheScriptTakesOverTheOutputFolder) {
    const std::string rules = "build('*.out'):from('$1.txt')\nstart('a.out')\n";
    write("content/a.txt", "a");
    for (const bool flat : {false, true, false}) {
        write("smelt.lua", rules + (flat ? "env.output = 'game'" : ""));
        build();
        EXPECT_THAT(list("game"), ElementsAre(".smelt-journal", flat ? "a.out" : "pc/a.out"));
    }
}

TEST_F(Scripted, BuildingAnEmbeddedAssetsSourceBuildsWhatEmbedsIt) {
    write("smelt.lua", "build('*.part'):from('$1.txt')\nbuild('*.out'):from('$1.txt')"
                       ":using(function(asset) return asset:embed('b.part') end)\nstart('a.out')");
    write("content/a.txt", "");
    write("content/b.txt", "one");
    build();
    write("content/b.txt", "two");
    build({"content/b.txt"});
    EXPECT_EQ(read("game/pc/a.out"), "two");
    EXPECT_THAT(products(), ElementsAre("a.out"));
    EXPECT_EQ(build({"game/pc/a.out"}).status, 2) << "a path that fits a pattern isn't an asset for that";
}

TEST_F(Scripted, AnErrorSaysWhichAssetMetIt) {
    write("smelt.lua", "build('*.out'):from('$1.json'):using(function(_, inputs) return json.decode(inputs[1]) end)\n"
                       "start('a.out', 'b.out')");
    write("content/a.json", "{");
    write("content/b.json", "{");
    const Result result = smelt({"build", "--quiet"});
    EXPECT_THAT(result.err, HasSubstr("(for a.out, from content/a.json)"));
    EXPECT_THAT(result.err, HasSubstr("(for b.out, from content/b.json)"));
}

TEST_F(Scripted, ThePatternsExtensionPicksTheContainer) {
    write("smelt.lua", "build('*.ktx2'):from('$1.png'):compile('texture')\nstart('a.ktx2')");
    write("content/a.png", noise_png(1));
    build();
    EXPECT_EQ(read("game/pc/a.ktx2").substr(1, 6), "KTX 20");
}

} // namespace
} // namespace smelt::test

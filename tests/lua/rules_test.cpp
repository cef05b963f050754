// Patterns, stages and resolvers, through the real program.

#include "cli/harness/locations.hpp"
#include "lua/scripted.hpp"

#include <netinet/in.h>
#include <unistd.h>

#include <filesystem>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

using Rules = Scripted;

/// Holds a free port on loopback.
struct Listener {
    Listener() {
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        EXPECT_EQ(bind(descriptor, reinterpret_cast<sockaddr*>(&address), size), 0);
        EXPECT_EQ(listen(descriptor, SOMAXCONN), 0);
        getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &size);
        port = ntohs(address.sin_port);
    }
    ~Listener() { close(descriptor); }

    int descriptor = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    int port = 0;
};

TEST_F(Rules, AMaterialStartsItsShaderWhichAToolCompiles) {
    write("smelt.lua", R"lua(env.input = "art"
env.output = "data"                      -- a script's own folder is used as it is, with no platform below it
env.resolver = resolvers.flatten()       -- also passthrough(), namespace(), or any function

local function material(asset, inputs)   -- inputs[1] is the file's bytes
  for name in inputs[1]:gmatch('shader="(.-)"') do asset:start(name) end
  return inputs[1]:upper()
end

build("*.material"):from("$1.xml"):using(material)
build("*.*.*.shader")
  :from("$1.hlsl")
  :run("%SDK%/fxc", {"/E", "$2", "/T", "$3", "/Fo", "$(TempName).fxo", "$(Input[0])"}, "$(TempName).fxo")

start("rock.material")
notify("127.0.0.1:9001")
)lua");
    // The address above may be some other program's.
    const Listener game;
    std::string text = read("smelt.lua");
    write("smelt.lua", text.replace(text.find("9001"), 4, std::to_string(game.port)));
    write("art/stone/Rock.xml", R"(<m shader="water.main.ps_3_0.shader"/>)");
    write("art/fx/water.hlsl", "wet");
    write("sdk/fxc", "#!/bin/sh\necho \"$2 $4 $(cat \"$7\")\" > \"$6\"\n");
    fs::permissions(*this / "sdk/fxc", fs::perms::owner_all);
    const Launch launch{.environment = {{"SDK", *this / "sdk"}}};

    EXPECT_EQ(build({}, launch).counts(), "2 built");
    EXPECT_THAT(list("data"), testing::IsSupersetOf({"rock.material", "water.main.ps_3_0.shader"}));
    EXPECT_EQ(read("data/rock.material"), R"(<M SHADER="WATER.MAIN.PS_3_0.SHADER"/>)");
    EXPECT_EQ(read("data/water.main.ps_3_0.shader"), "main ps_3_0 wet\n");
    EXPECT_EQ(build({}, launch).counts(), "2 fresh");

    write("sdk/fxc", read("sdk/fxc") + "# a new release\n");
    EXPECT_EQ(build({}, launch).counts(), "1 built, 1 fresh");
}

TEST_F(Rules, TheExampleProjectBuildsAndFollowsEdits) {
    fs::remove_all(*this / "art");
    for (const char* part : {"smelt.lua", "art", "scripts"}) {
        fs::copy(fs::path(source_path) / "examples/scripted" / part, *this / part, fs::copy_options::recursive);
    }
    EXPECT_THAT(messages(0), Not(HasSubstr("warning")));
    EXPECT_EQ(Result{.out = read("data/meadow.level")}.at("/things/6"), R"({"texture":"mushroom.dds","x":4,"y":3})");
    EXPECT_EQ(decode_dds(as_bytes(read("data/tree.dds")))[3], (Rgba{0x3f, 0x8f, 0x3a, 0xff}));
    EXPECT_FALSE(has("data/forest.palette"));

    write("art/levels/shapes.inc", "#define GROVE(x) mushroom x 1\n");
    EXPECT_THAT(build().each("name"), ElementsAre("meadow.level"));
    EXPECT_FALSE(has("data/tree.dds"));
}

TEST_F(Rules, FromAloneCopiesAnyBytes) {
    const std::string bytes("\xef\xbb\xbf\0\r\n\xff", 7);
    write("art/a.txt", bytes);
    script("build('*.out'):from('$1.txt') start('a.out')");
    EXPECT_EQ(product(), bytes);
}

TEST_F(Rules, TheLowestPriorityWinsAndATieWarns) {
    script("build('*', 1):from('a.txt')\nbuild('/(.)\\\\.out/', -1):from('b.txt') start('a.out')");
    EXPECT_THAT(messages(0), Not(HasSubstr("warning")));
    EXPECT_EQ(read("data/a.out"), "beta");

    script("build('*'):from('a.txt')\nbuild('*.out'):from('b.txt') start('a.out')");
    EXPECT_THAT(messages(0), HasSubstr("smelt.lua:1 and smelt.lua:2 both match 'a.out'"));
    EXPECT_EQ(read("data/a.out"), "alpha");
}

TEST_F(Rules, StagesRunInOrderAndPassListsAndTables) {
    script(R"lua(build('*.out', '$1.size'):from('$1.txt', 'b.txt')
        :using(function(_, inputs) return {first = inputs[1], second = inputs[2]} end)
        :using(function(_, inputs) return {inputs[1].second, inputs[1].first} end)
        :run('cat', {'$(Input[0])', '$(Input[1])'}, {capture_output = true})
        :using(function(asset, inputs) return asset.captures[1] .. inputs[1], tostring(#inputs[1]) end)
        start('a.out'))lua");
    EXPECT_EQ(product(), "abetaalpha");
    EXPECT_EQ(read("data/a.size"), "9");
}

TEST_F(Rules, AskingForAByProductBuildsItsAssetOnce) {
    script("build('*.out', '$1.meta'):from('$1.txt', 'b.txt') build('*', 0):from('$1')"
           "start('a.meta', 'b.meta', 'b.out')");
    EXPECT_THAT(build().each("name"), ElementsAre("a.out", "b.out"));
    EXPECT_EQ(read("data/a.meta"), "beta");
}

TEST_F(Rules, ARuleNeedsNoInput) {
    script("build('a.out'):using(function(asset, inputs) return #inputs .. table.concat(asset:files('*')) end)"
           "start('a.out')");
    EXPECT_EQ(product(), "0a.txtb.txt");
    write("art/c.txt", "");
    EXPECT_EQ(product(), "0a.txtb.txtc.txt");
}

TEST_F(Rules, RunTakesOptions) {
    write("extra", "one");
    script(R"lua(build('a.out'):from('a.txt')
        :run('sh', {'-c', 'cat extra > "$$1"; echo "x: extra" > "$$1.d"; exit 3', 'sh', '$(Output)'}, '$(Output)',
             {check_status = false, depfile = '$(Output).d', time_limit = 30})
        start('a.out'))lua");
    EXPECT_EQ(product(), "one");
    write("extra", "two");
    EXPECT_EQ(product(), "two");
}

TEST_F(Rules, CompileGivesWhatTheCompilerGivesAlone) {
    write("art/a.png", noise_png(1));
    script("build('a.out'):from('a.png'):compile('texture', {format = 'bc7', preset = 'ui'})"
           "build('*.*.*.dds'):from('$1.png'):compile('texture', {format = '$2', max_size = '$3'})"
           "start('a.out', 'a.bc1.8.dds')");
    messages(0);
    smelt({"convert", "art/a.png", "-o", "1.dds", "--preset", "ui", "--set", "format=bc7"});
    smelt({"convert", "art/a.png", "-o", "2.dds", "--set", "format=bc1", "--set", "max_size=8"});
    EXPECT_EQ(read("data/a.out"), read("1.dds"));
    EXPECT_EQ(read("data/a.bc1.8.dds"), read("2.dds"));
    EXPECT_EQ(build().counts(), "2 fresh");
}

TEST_F(Rules, EachPlatformGetsItsOwnSettingsAndName) {
    configure("platforms = ['pc', 'android']");
    write("content/a.src", noise_png(1));
    write("smelt.lua", "build('a.tex'):from('a.src'):compile('texture')"
                       "build('a.out'):using(function(asset) return asset.platform end) start('a.tex', 'a.out')");
    messages(0);
    EXPECT_THAT(read("game/pc/a.tex"), StartsWith("DDS "));
    EXPECT_THAT(read("game/android/a.tex"), StartsWith("\xabKTX 20"));
    EXPECT_EQ(read("game/pc/a.out") + read("game/android/a.out"), "pcandroid");
}

TEST_F(Rules, FlattenFailsOnlyTheNamesThatAreMissingOrAmbiguous) {
    for (const char* path : {"art/x/twin.txt", "art/y/Twin.txt", "art/.old/a.txt"}) write(path, path);
    fs::create_directory_symlink("..", *this / "art/x/loop");
    script("env.resolver = resolvers.flatten()\nbuild('*.out'):from('$1.txt')"
           "start('A.out', 'twin.out', 'y/twin.out', 'twim.out')");
    const Result result = build();
    EXPECT_EQ(result.counts(), "2 built, 2 failed");
    EXPECT_THAT(result.err,
                HasSubstr("smelt.lua:2: error: 'twin.txt' could mean 'art/x/twin.txt' or 'art/y/Twin.txt'"));
    EXPECT_THAT(result.err, HasSubstr("there is no file 'twim.txt' below 'art'; did you mean"));
    EXPECT_EQ(read("data/y/twin.out"), "art/y/Twin.txt");
}

TEST_F(Rules, NamespacesAndFunctionsResolveBothWays) {
    write("art/ui/big/title.txt", "title");
    script("local flat = resolvers.flatten()"
           "env.resolver = function(name) return flat(name) or resolvers.namespace()(name) end "
           "env.output_resolver = resolvers.namespace()"
           "build('*.out'):from('$1.txt') start('ui.big.title.out', 'title.out')");
    messages(0);
    EXPECT_EQ(read("data/ui/big/title.out"), "title");
    EXPECT_EQ(read("data/title.out"), "title");
}

TEST_F(Rules, FilesStartsAClassAndSkipsTheOutput) {
    write("smelt.lua", "env.input = '.' env.output = 'data' build('*'):from('$1') start(files('**/*.txt'))");
    EXPECT_THAT(build().each("name"), ElementsAre("art/a.txt", "art/b.txt"));
    EXPECT_EQ(build().counts(), "2 fresh");
}

TEST_F(Rules, NoNameLeadsOutOfTheOutputFolder) {
    for (const std::string& lines :
         Words{"build('*'):from('a.txt') start('../out')", "build('*'):from('a.txt') start('" + *this / "out" + "')",
               "build('*'):from('a.txt') start('..\\\\out')", "build('*', '../out'):from('a.txt', 'b.txt') start('a')",
               "env.output_resolver = function() return '../out' end build('*'):from('a.txt') start('a')",
               "build('*'):using(function(asset) asset:start('../out') return '' end) start('a')"}) {
        script(lines);
        const Result result = build();
        EXPECT_NE(result.status, 0) << lines;
        EXPECT_THAT(result.err, HasSubstr("inside the output folder")) << lines;
        EXPECT_FALSE(has("out"));
    }
}

} // namespace
} // namespace smelt::test

// examples/plugin.

#include "cli/harness/locations.hpp"
#include "plugins/fixture.hpp"

#include <cstdlib>
#include <filesystem>
#include <random>

namespace smelt::test {
namespace {

struct Example : PluginProject {
    Example() { use("studio"); }

    /// Runs a program in the project's folder, and returns what it printed.
    std::string run(const Words& words) const {
        std::string command = "cd '" + path() + "' &&";
        for (const std::string& word : words) command += " '" + word + "'";
        const int status = std::system((command + " >printed 2>&1").c_str());
        EXPECT_EQ(status, 0) << command << '\n' << read("printed");
        return read("printed");
    }

    std::string table_of(const std::string& source, const Words& words = {}) const {
        write("content/de.po", source);
        const Result result = build(words);
        EXPECT_EQ(result.status, 0) << result.err;
        return read("game/pc/de.strings");
    }

    /// Stretches of runs, small steps, larger steps, repeated colours and noise: a use for every kind of chunk.
    void write_png_and_qoi(const std::string& pixel_format, int width, int height) const {
        std::mt19937 random(4);
        Rgba color{0, 0, 0, 255};
        write("content/a.png", png_of(width, height, [&](int x, int y) {
                  constexpr std::array steps{0, 2, 9, 256};
                  const int step = steps.at(y % steps.size());
                  if (step == 256 && x % 3 == 0) return Rgba{9, 8, 7, 255};
                  for (int c = 0; c < 3 && step > 0; ++c) color[c] += random() % step - step / 2;
                  if (pixel_format == "rgba" && step == 256 && x % 4 == 0) color[3] = random();
                  return color;
              }));
        run({"ffmpeg", "-y", "-i", "content/a.png", "-pix_fmt", pixel_format, "content/b.qoi"});
    }
};

TEST_F(Example, ItBuildsOutsideTheTreeAndRunsInTheInstalledProgram) {
    namespace fs = std::filesystem;
    for (const auto& entry : fs::directory_iterator(std::string(source_path) + "/examples/plugin")) {
        const std::string name = entry.path().filename();
        if (name == "build" || name == "game" || name == ".smelt") continue;
        fs::copy(entry, *this / name, fs::copy_options::recursive | fs::copy_options::overwrite_existing);
    }
    const TempFolder prefix;
    run({cmake_path, "--install", build_path, "--prefix", prefix.path()});
    run({cmake_path, "-S.", "-Bbuild", "-GNinja", "-DCMAKE_PREFIX_PATH=" + prefix.path(),
         "-DCMAKE_C_FLAGS=-std=c99 -pedantic -Wall -Wextra -Werror"});
    run({cmake_path, "--build", "build"});
    run({prefix / "bin/smelt", "build", "--werror"});

    EXPECT_THAT(products(), ElementsAre("coin.dds", "gate.mesh", "text/de.strings"));
    for (const auto& [key, text] : std::map<std::string, std::string>{{"New game", "Neues Spiel\n"},
                                                                      {"door\4Open", "Öffnen\n"},
                                                                      {"Open", "Open\n"},
                                                                      {"%d crate", "%d Kiste\n"}}) {
        EXPECT_EQ(run({"build/translate", "game/pc/text/de.strings", key}), text);
    }
}

TEST_F(Example, AnImageThatFfmpegWroteAsQoiGivesTheTextureOfItsPng) {
    for (const char* pixel_format : {"rgba", "rgb24"}) {
        write_png_and_qoi(pixel_format, 301, 23);
        ASSERT_EQ(build({"--set", "format=rgba8"}).counts(), "2 built");
        EXPECT_EQ(read("game/pc/b.dds"), read("game/pc/a.dds"));
    }
}

TEST_F(Example, EveryTruncationOfAnImageIsRefused) {
    write_png_and_qoi("rgba", 5, 4);
    const std::string whole = read("content/b.qoi");
    for (std::size_t size = 0; size < whole.size(); ++size) {
        write("content/" + std::to_string(size) + ".qoi", whole.substr(0, size));
    }
    write("content/huge.qoi", std::string(whole).replace(4, 8, 8, '\xff'));
    const Result result = build();
    EXPECT_EQ(result.counts(), "2 built, " + std::to_string(whole.size() + 1) + " failed");
    EXPECT_THAT(result.err, HasSubstr("4294967295 by 4294967295"));
    EXPECT_THAT(result.err, Not(HasSubstr("worker")));
}

TEST_F(Example, ATableIsTheSameHoweverItsSourceWasSaved) {
    using namespace std::string_literals;
    const std::string plain = table_of(R"(msgid "a" msgid_plural "as" msgstr[0] "x\n\"y" msgstr[1] "é")");
    EXPECT_THAT(plain, testing::EndsWith("a\0x\n\"y\0é\0"s));
    EXPECT_EQ(table_of("\xef\xbb\xbf#, fuzzy\r\n#~ msgid \"old\"\r\n\r\n#: a.c:1\r\nmsgid \"\"\r\n\"a\"\r\n"
                       "msgid_plural \"as\"\r\nmsgstr[0] \"x\\n\"\r\n  \"\\\"y\"\r\nmsgstr[1] \"é\"\r\n# end"),
              plain);
}

TEST_F(Example, FuzzyAndMissingTranslationsFollowTheSettings) {
    const std::string source = "msgid \"a\"\nmsgstr \"\"\n#, c-format, fuzzy\nmsgid \"b\"\nmsgstr \"guess\"\n"
                               "msgid \"c\"\nmsgstr \"sure\"";
    EXPECT_THAT(table_of(source), testing::AllOf(HasSubstr("sure"), Not(HasSubstr("guess"))));
    EXPECT_THAT(build().err, HasSubstr("de.po:4: warning: 'b' has only a fuzzy translation"));
    EXPECT_THAT(table_of(source, {"--set", "fuzzy=true", "--set", "untranslated=allow", "--werror"}),
                HasSubstr("guess"));
    EXPECT_THAT(build({"--set", "untranslated=fail"}).err, HasSubstr("de.po:1: error: 'a' has no translation"));
}

TEST_F(Example, MistakesInTranslationsAreNamedWithTheirLine) {
    for (const auto& [source, message] : std::map<std::string, std::string>{
             {"msgid \"a\"\nmsgstr \"b\n\"", "de.po:2: error: the string has no closing quote"},
             {"msgid \"a\\", "de.po:1: error: unknown escape"},
             {"msgid \"a\"\n\nmsgid \"b\"", "de.po:3: error: expected msgstr"},
             {"msgid \"a\" msgstr \"b\"\nmsgid \"a\" msgstr \"c\"", "de.po:2: error: 'a' is translated twice"},
             {"msgid \"\" msgstr \"charset=iso-8859-1\\n\"", "the charset is ISO-8859-1"},
             {std::string("\xff\xfem\0", 4), "isn't UTF-8"},
         }) {
        write("content/de.po", source);
        EXPECT_THAT(build().err, HasSubstr(message));
    }
}

TEST_F(Example, ItsMeshFormatImportsThroughBothPhases) {
    write("exports/room.boxes", "\xef\xbb\xbf# A floor and a post\r\nfloor 0 0 0 4 0.5 4\r\npost 1 0.5 1 1 2 1");
    EXPECT_THAT(smelt({"options", "model"}).out, testing::ContainsRegex("\\.boxes +mesh\n"));
    const Result listed = smelt({"import", "--json", "--dry-run", "exports/room.boxes"});
    EXPECT_THAT(listed.each("type"), ElementsAre("mesh"));
    EXPECT_FALSE(has("content/room.boxes"));

    ASSERT_EQ(smelt({"import", "exports/room.boxes"}).status, 0);
    EXPECT_THAT(read("content/room.boxes.asset"), StartsWith("id = "));
    ASSERT_EQ(build({"--set", "scale=2"}).status, 0);
    const Result mesh = smelt({"dump", "--json", "game/pc/room.mesh"});
    EXPECT_EQ(mesh.at("/triangles"), "24");
    EXPECT_EQ(mesh.at("/bounds/max"), "[4.0,5.0,4.0]");

    write("exports/bad.boxes", "\nfloor 1 2");
    EXPECT_THAT(smelt({"import", "exports/bad.boxes"}).err, HasSubstr("bad.boxes:2: error: a box is NAME"));
}

} // namespace
} // namespace smelt::test

// What is in the textures that a build gives.

#include "cli/harness/scenario.hpp"

#include <cmath>
#include <filesystem>

namespace smelt::test {
namespace {

/// The largest difference of any pixel from `wanted`, in the first `channels` channels.
int distance(const std::vector<Rgba>& pixels, Rgba wanted, int channels) {
    int largest = 0;
    for (const Rgba& pixel : pixels) {
        for (int c = 0; c < channels; ++c) largest = std::max(largest, std::abs(pixel[c] - wanted[c]));
    }
    return largest;
}

using Products = Scenario;

TEST_F(Products, MesaDecodesEachPresetsFormatToTheSourcesColour) {
    struct Case {
        std::string stem;
        Rgba color;
        const char* format;
        const char* colorspace;
        int channels;
    };
    for (const Case& one : {Case{"wall", {200, 100, 50, 255}, "bc7", "srgb", 4},
                            {"wall_N", {128, 128, 255, 255}, "bc5", "linear", 2},
                            {"wall_ao", {90, 90, 90, 255}, "bc4", "linear", 1},
                            {"wall_orm", {10, 120, 240, 0}, "bc7", "linear", 4}}) {
        SCOPED_TRACE(one.stem);
        write("content/" + one.stem + ".png", flat_png(one.color, 13, 6));
        ASSERT_EQ(build({"--werror"}).status, 0);
        const std::string product = "game/pc/" + one.stem + ".dds";
        const Result dump = smelt({"dump", "--json", product});
        EXPECT_EQ(dump.at("/format"), one.format);
        EXPECT_EQ(dump.at("/colorspace"), one.colorspace);
        EXPECT_EQ(dump.at("/width"), "13");
        for (int level = 0; level < 4; ++level) {
            EXPECT_LE(distance(decode_dds(load(*this / product), level), one.color, one.channels), 1);
        }
    }
}

TEST_F(Products, AnOpaqueImageDecodesOpaqueInEveryBlockFormat) {
    write("content/a.png", noise_png(1, 32));
    for (const std::string format : {"bc1", "bc3", "bc4", "bc5", "bc7"}) {
        ASSERT_EQ(build({"--set", "format=" + format}).counts(), "1 built");
        const auto pixels = decode_dds(load(*this / "game/pc/a.dds"));
        EXPECT_EQ(std::ranges::count(pixels, 255, [](const Rgba& pixel) { return pixel[3]; }), 32 * 32) << format;
    }
}

TEST_F(Products, MipsAreMadeInLinearLight) {
    write("content/a.png",
          png_of(16, 16, [](int x, int) { return x % 2 ? Rgba{255, 255, 255, 255} : Rgba{0, 0, 0, 255}; }));
    build();
    const Rgba middle = decode_dds(load(*this / "game/pc/a.dds"), 1).at(4 * 8 + 4);
    EXPECT_NEAR(middle[1], 188, 2);
}

TEST_F(Products, DependOnNeitherThreadsNorFolderNorProcessor) {
    const auto products_of = [](const char* jobs, const Launch& launch) {
        const Project project;
        for (const std::string name : {"a", "b_n", "c_orm", "d_bc1", "e_bc3"}) {
            project.write("content/" + name + ".png", noise_png(name.front(), 150));
        }
        project.configure(R"(rule = [{regex = '.*_(bc\d)\.png', format = '$1', max_size = 100}])");
        EXPECT_EQ(project.build({jobs}, launch).counts(), "5 built");
        return project.snapshot("game/pc");
    };
    const auto reference = products_of("-j1", {});
    EXPECT_EQ(products_of("-j2", {}), reference);
    EXPECT_EQ(products_of("-j2", {{{"GLIBC_TUNABLES", "glibc.cpu.hwcaps=-FMA,-AVX2"}}}), reference);
}

TEST_F(Products, RealArtBuildsFromAnEmptyProjectFile) {
    const auto corpus = corpus_path("textures");
    if (!corpus) GTEST_SKIP() << "SMELT_CORPUS isn't set";
    std::filesystem::create_directory(*this / "content");
    for (const auto& entry : std::filesystem::directory_iterator(*corpus)) {
        if (entry.path().extension() == ".png") std::filesystem::copy(entry, *this / "content");
    }
    const Result result = build({"--werror"});
    ASSERT_EQ(result.counts(), std::to_string(list("content").size()) + " built") << result.err;
    for (const std::string& product : products()) {
        EXPECT_THAT(decode_dds(load(*this / ("game/pc/" + product)), 2), Not(IsEmpty())) << product;
    }
}

TEST_F(Scenario, ANameThatWindowsWouldRefuseGetsAWarning) {
    configure("[[rule]]\nmatch = '**/*'\ntype = 'copy'");
    for (const char* name : {"console.txt", "com10", "my aux.txt", "a.b/null"})
        write(std::string("content/") + name, "");
    EXPECT_EQ(build({"--werror"}).status, 0);
    const Words refused{"AUX.tar.gz", "com1/a", "lpt²", "a:b", "what?", "dot./a", "space ", "tab\t"};
    for (const std::string& name : refused) write("content/" + name, "");
    EXPECT_THAT(build().err, HasSubstr("warning: Windows would refuse the product 'a:b', as it has a ':'"));
    EXPECT_EQ(build({"--werror"}).counts(), "4 fresh, 8 failed");
    EXPECT_EQ(products().size(), 12);
}

} // namespace
} // namespace smelt::test

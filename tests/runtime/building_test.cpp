// The runtime in other projects, for other systems, and under the sanitizers.

#include "animation/support/motions.hpp"
#include "cli/harness/locations.hpp"
#include "runtime/programs.hpp"

#include <filesystem>

namespace smelt::test {
namespace {

const std::string smelt_folder = source_path;

struct Building : Demo {
    void run(const Words& words) const {
        const Result result = run_in(*this, words);
        ASSERT_EQ(result.status, 0) << result.out;
    }

    void make(const std::string& source, const std::string& folder, Words words) const {
        words.insert(words.begin(),
                     {cmake_program, "-S" + source, "-B" + folder, "-GNinja", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache",
                      "-DCMAKE_CXX_FLAGS=-O1 -Wall -Wextra -Wshadow -Wno-missing-field-initializers -Werror"});
        run(words);
        run({cmake_program, "--build", folder});
    }

    /// Only the headers of its two dependencies are at hand for the other system, which is enough for a library.
    void make_for(const std::string& system, const std::string& compiler) const {
        for (const std::string header : {"zstd.h", "meshoptimizer.h"})
            write("headers/" + header, load("/usr/include/" + header));
        make(smelt_folder + "/runtime", "cross",
             {"-DCMAKE_SYSTEM_NAME=" + system, "-DCMAKE_C_COMPILER=" + compiler + "-gcc",
              "-DCMAKE_CXX_COMPILER=" + compiler + "-g++", "-DSMELT_ZSTD_INCLUDE=" + *this / "headers",
              "-DSMELT_MESHOPTIMIZER_INCLUDE=" + *this / "headers", "-DSMELT_ZSTD_LIBRARY=zstd",
              "-DSMELT_MESHOPTIMIZER_LIBRARY=meshoptimizer"});
    }

    void link_player(const std::string& compiler, const std::string& library) const {
        run({compiler, "-static", "-std=c99", "-I" + smelt_folder + "/runtime/include",
             smelt_folder + "/tests/runtime/programs/play.c", library, "-lm", "-o", "play"});
    }

    void expect_same_samples(Words command) const {
        command.emplace_back("a.anim");
        for (const auto codec : {animation::Codec::Adaptive, animation::Codec::Keyframe}) {
            write("a.anim",
                  compress_to_file(random_motion({.joints = 70, .spins = true, .scales = true, .weights = 5}), codec));
            const Result ours = run_in(*this, {built_program("play"), "a.anim"});
            ASSERT_EQ(ours.status, 0);
            EXPECT_EQ(run_in(*this, command).out, ours.out);
        }
    }

    /// The program of docs/runtime.md, as it stands there.
    void expect_page_to_run(const std::string& way) const {
        const std::string page(as_text(load(smelt_folder + "/docs/runtime.md")));
        const std::size_t start = page.find("```c\n") + 5;
        write("mine/page.c", page.substr(start, page.find("```", start) - start));
        write("mine/CMakeLists.txt", load(smelt_folder + "/tests/runtime/consumer/CMakeLists.txt"));
        make("mine", "mine/build",
             {"-DWAY=" + way, "-DSMELT=" + smelt_folder, "-DCMAKE_PREFIX_PATH=" + *this / "prefix"});
        ASSERT_EQ(smelt({"pack"}).status, 0);
        const Result result = run_in(*this, {"mine/build/page"});
        EXPECT_EQ(result.status, 0);
        EXPECT_THAT(result.out, HasSubstr("robot_shell.dds: 256 x 256, 9 levels"));
        EXPECT_THAT(result.out, HasSubstr("11 skinning matrices"));
    }
};

TEST_F(Building, ByAddSubdirectory) {
    expect_page_to_run("add_subdirectory");
}

TEST_F(Building, ByFetchContent) {
    expect_page_to_run("FetchContent");
}

TEST_F(Building, ByFindPackage) {
    make(smelt_folder + "/runtime", "alone", {});
    run({cmake_program, "--install", "alone", "--prefix", *this / "prefix"});
    expect_page_to_run("find_package");
}

TEST_F(Building, ForWindows) {
    make_for("Windows", "x86_64-w64-mingw32");
    link_player("x86_64-w64-mingw32-gcc", "cross/libsmelt_runtime.a");
    EXPECT_TRUE(has("play.exe"));
}

TEST_F(Building, ForAarch64WhereNeonGivesTheSameBits) {
    make_for("Linux", "aarch64-linux-gnu");
    link_player("aarch64-linux-gnu-gcc", "cross/libsmelt_runtime.a");
    expect_same_samples({"qemu-aarch64", "play"});
}

TEST_F(Building, ACpuWithoutAvx2GivesTheSameBits) {
    expect_same_samples({"qemu-x86_64", "-cpu", "Nehalem", built_program("play")});
}

TEST_F(Building, WithoutSimdOrMeshoptimizerGivesTheSameBitsAndHasNoGlobalState) {
    make(smelt_folder + "/runtime", "plain", {"-DSMELT_RUNTIME_SIMD=OFF", "-DSMELT_RUNTIME_MESHOPTIMIZER=OFF"});
    link_player("gcc", "plain/libsmelt_runtime.a");
    expect_same_samples({"./play"});
    const std::string symbols = run_in(*this, {"nm", "--format=sysv", "plain/libsmelt_runtime.a"}).out;
    EXPECT_THAT(symbols, HasSubstr("smelt_load"));
    EXPECT_THAT(symbols, Not(testing::ContainsRegex("\\|\\.(bss|data|tbss|tdata)\n|meshopt_|__cxa_|_Znw|_Zdl")));
}

struct Damage : Scenario {
    std::string unnoticed_in(const std::string& path) const {
        const Result result = run_in(*this, {built_program("damage"), path});
        EXPECT_EQ(result.status, 0) << path << '\n' << result.out;
        return result.out;
    }
};

TEST_F(Damage, ToPacksAndClipsIsAlwaysNoticed) {
    for (const std::string file : {"1.pack", "1.anim", "1-keyframe.anim", "1.animset"})
        EXPECT_EQ(unnoticed_in(std::string(smelt_folder).append("/tests/import/released/").append(file)),
                  "0 truncations, 0 flips\n")
            << file;
}

// These have no checksum of their own. A pack gives them one.
TEST_F(Damage, ToOtherProductsNeverLeadsOutsideThem) {
    for (const std::string file : {"1.mesh", "1-compressed.mesh", "1.skeleton", "1.material"})
        EXPECT_THAT(unnoticed_in(std::string(smelt_folder).append("/tests/import/released/").append(file)),
                    StartsWith("0 truncations"))
            << file;
    write("a.png", noise_png(1));
    for (const std::string file : {"a.dds", "a.ktx2"}) {
        smelt({"convert", "a.png", "-o", file});
        EXPECT_THAT(unnoticed_in(file), StartsWith("0 truncations")) << file;
    }
}

} // namespace
} // namespace smelt::test

// Measures FBX import against Assimp's: fbx_bench
//
// Both read the corpus's files from memory on one thread, in CPU time. Assimp does no post-processing, so it neither
// triangulates nor welds. A file that it refuses counts for neither. Exits with 1 if we take more than half its time.

#include "base/error.hpp"
#include "model/fbx/fbx.hpp"
#include "support/files.hpp"

#include <assimp/Importer.hpp>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <set>

namespace smelt::bench {
namespace {

constexpr double most_share = 0.5;

struct Milliseconds {
    double ours = 0;
    double assimp = 0;
};

double milliseconds_for(const std::function<void()>& work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

/// The least of a few turns each, since noise only ever adds. Assimp's is zero if it refuses the file.
Milliseconds measure(ByteView file) {
    constexpr int turns = 15;
    const model::Importer ours = model::fbx_importer();
    Assimp::Importer assimp;
    bool loads = true;
    const auto turn = [&] {
        return Milliseconds{milliseconds_for([&] { ours.read(file, {}); }), milliseconds_for([&] {
                                loads = assimp.ReadFileFromMemory(file.data(), file.size(), 0, "fbx") != nullptr;
                                assimp.FreeScene();
                            })};
    };
    Milliseconds least = turn();
    for (int i = 1; i < turns; ++i) {
        const Milliseconds taken = turn();
        least = {std::min(least.ours, taken.ours), std::min(least.assimp, taken.assimp)};
    }
    return {least.ours, loads ? least.assimp : 0};
}

int run() {
    const auto folder = test::corpus_path("models/fbx");
    if (!folder) throw Error("there is no corpus", "set SMELT_CORPUS");
    std::set<std::filesystem::path> paths;
    for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
        if (entry.path().extension() == ".fbx") paths.insert(entry.path());
    }

    fmt::print("{:<48}{:>10}{:>10}\n", "milliseconds", "Smelt", "Assimp");
    Milliseconds total;
    for (const auto& path : paths) {
        const auto [ours, assimp] = measure(test::load(path));
        fmt::print("{:<48}{:>10.2f}{:>10}\n", path.filename().string(), ours,
                   assimp > 0 ? fmt::format("{:.2f}", assimp) : "refuses");
        if (assimp > 0) total = {total.ours + ours, total.assimp + assimp};
    }
    const double share = total.ours / total.assimp;
    fmt::print("{:<48}{:>10.2f}{:>10.2f}\n", "all that both read", total.ours, total.assimp);
    fmt::print("{:.2f} of Assimp's time; the floor is {}: {}\n", share, most_share,
               share <= most_share ? "met" : "MISSED");
    return share <= most_share ? 0 : 1;
}

} // namespace
} // namespace smelt::bench

int main() {
    try {
        return smelt::bench::run();
    } catch (const std::exception& error) {
        fmt::print(stderr, "error: {}\n", error.what());
        return 2;
    }
}

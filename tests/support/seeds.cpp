#include "support/seeds.hpp"

#include "support/files.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>

namespace smelt::test {
namespace {

namespace fs = std::filesystem;

/// Larger ones only slow the fuzzer down.
constexpr std::size_t largest_seed = 32 << 10;

const char* seed_folder() {
    return std::getenv("SMELT_SEEDS");
}

} // namespace

void keep_seed(std::string_view kind, ByteView file) {
    const char* seeds = seed_folder();
    if (!seeds || file.size() > largest_seed) return;
    const fs::path folder = fs::path(seeds) / kind;
    fs::create_directories(folder);
    const std::string name = std::to_string(std::hash<std::string_view>{}(as_text(file)));
    std::ofstream(folder / name, std::ios::binary) << as_text(file);
}

void keep_seeds_in(const std::string& folder) {
    if (!seed_folder()) return;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file() && entry.path().has_extension())
            keep_seed(entry.path().extension().string().substr(1), load(entry.path()));
    }
}

} // namespace smelt::test

// Times packs against a small one and against loose files: pack_bench
//
// Wall time with a warm page cache, the best of several turns of each side. Exits with 1 if a floor is missed.

#include "pack/writer.hpp"
#include "support/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <smelt.hpp>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <random>

namespace smelt::bench {
namespace {

constexpr std::size_t entry_count = 100000, few = 100, entry_size = 1024;

double seconds_of(const auto& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// They take turns, so that both meet the same machine.
std::pair<double, double> best_of(int turns, const auto& ours, const auto& theirs) {
    std::pair best(1e9, 1e9);
    for (; turns > 0; --turns)
        best = {std::min(best.first, seconds_of(ours)), std::min(best.second, seconds_of(theirs))};
    return best;
}

void expect(bool holds) {
    if (!holds) throw std::runtime_error("an entry couldn't be read");
}

void open_and_find(const std::string& path, std::span<const pack::Item> items) {
    for (std::size_t i = 0; i < few; ++i) {
        rt::Store store;
        SmeltEntry entry;
        expect(store.mount_pack(path.c_str()).code == SMELT_OK);
        expect(smelt_find(store.get(), items[i * items.size() / few].name.c_str(), &entry).code == SMELT_OK);
    }
}

/// Returns how many times faster the pack is.
double print_reading(const char* label, const std::string& path, std::span<const pack::Item> items, const char* floor) {
    const auto from_pack = [&] {
        rt::Store store;
        store.mount_pack(path.c_str());
        for (const pack::Item& item : items) expect(store.bytes(item.name.c_str())->size == entry_size);
    };
    const auto from_files = [&] {
        std::array<char, entry_size> buffer{};
        for (const pack::Item& item : items) {
            const int file = open(item.path.c_str(), O_RDONLY);
            expect(read(file, buffer.data(), buffer.size()) == entry_size);
            close(file);
        }
    };
    const auto [packed, loose] = best_of(9, from_pack, from_files);
    fmt::print("| {} | {:.1f} ms | Loose files, {:.1f} ms | {:.1f} times faster | {} |\n", label, packed * 1e3,
               loose * 1e3, loose / packed, floor);
    return loose / packed;
}

int run() {
    const test::TempFolder folder;
    std::mt19937 random(1);
    std::vector<pack::Item> items;
    Bytes bytes(entry_size);
    for (std::size_t i = 0; i < entry_count; ++i) {
        for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
        const std::string name = fmt::format("{:03}/{:05}.bin", i / 100, i);
        folder.write(name, bytes);
        items.push_back({.name = name, .type = "copy", .path = folder / name, .digest = digest_of(bytes)});
    }
    const std::string large = folder / "large.pack", small = folder / "small.pack";
    write_pack(large, items);
    write_pack(small, std::span(items).first(few));

    fmt::print("| Work | Pack | Against | Ratio | Floor |\n|---|---|---|---|---|\n");
    const auto [many, some] =
        best_of(40, [&] { open_and_find(large, items); }, [&] { open_and_find(small, std::span(items).first(few)); });
    fmt::print(
        "| Open 100,000 entries, find one, close | {:.1f} µs | 100 entries, {:.1f} µs | {:.2f} times the time | 2 |\n",
        many * 1e6 / few, some * 1e6 / few, many / some);
    const double in_order = print_reading("Load all by name, with checksums", large, items, "5");
    std::shuffle(items.begin(), items.end(), random);
    print_reading("The same in a random order", large, items, "");
    return many <= 2 * some && in_order >= 5 ? 0 : 1;
}

} // namespace
} // namespace smelt::bench

int main() try { return smelt::bench::run(); } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}

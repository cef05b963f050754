// libFuzzer's entry points: smelt-fuzz --target=NAME [FLAGS] FOLDERS_OR_FILES..., or smelt-fuzz --list

#include "fuzz/targets.hpp"

#include <fmt/format.h>

#include <cstdlib>

namespace {

const smelt::fuzz::Target* target = nullptr;

/// On each line a name, a sample in hexadecimal and the kinds of its seeds, with a tab between them.
void list_targets() {
    for (const auto& each : smelt::fuzz::targets())
        fmt::print("{}\t{:02x}\t{}\n", each.name, fmt::join(smelt::as_bytes(each.sample), ""),
                   fmt::join(each.kinds, " "));
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter): libFuzzer declares these.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
    constexpr std::string_view choice = "--target=";
    const std::string_view first = *count > 1 ? (*words)[1] : "";
    if (first.starts_with(choice)) target = smelt::fuzz::find_target(first.substr(choice.size()));
    if (target) return 0;
    list_targets();
    std::exit(first == "--list" ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
    target->accepts({bytes, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)

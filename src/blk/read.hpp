#pragma once

#include "blk/block.hpp"

#include <functional>
#include <optional>

namespace smelt::blk {

constexpr int deepest_nesting = 128;
constexpr int deepest_includes = 32;
/// Of a file with all that it includes and clones.
constexpr std::size_t most_bytes = 64 << 20;
constexpr std::size_t most_items = 1'000'000;

struct Included {
    /// The same for every spelling of one file's path.
    std::string file;
    std::string text;
};

struct Host {
    /// Finds `path`, as written in the file `from`. Nothing if there is no such file. Unset, every include is an error.
    std::function<std::optional<Included>(const std::string& path, const std::string& from)> include;
    std::function<void(Place, std::string)> warn = [](auto&&...) {};
};

/// With includes spliced in and directives applied. `file` is the name that places get. Throws Error at the line of the
/// first mistake.
Block read(std::string_view text, const std::string& file, const Host& host = {});

} // namespace smelt::blk

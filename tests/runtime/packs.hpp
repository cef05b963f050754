#pragma once

#include "support/files.hpp"

#include <smelt.hpp>

#include <map>

namespace smelt::test {

using Files = std::map<std::string, std::string>;

std::string random_text(std::size_t size, unsigned seed);

/// Each entry's id is its name after "id:". With a `base`, it is a patch. Returns its path.
std::string make_pack(const TempFolder& folder, const std::string& name, const Files& files,
                      const std::string& base = "");

/// Its bytes, or the message that says why there are none.
std::string text_of(const rt::Store& store, const std::string& name);

/// A game's own reader, which counts.
struct CountingReader {
    SmeltFileReader reader();

    std::size_t bytes_read = 0;
    int open_files = 0;
};

} // namespace smelt::test

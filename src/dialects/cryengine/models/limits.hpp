#pragma once

// For all of CRYENGINE's XML and JSON files.

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace smelt::cryengine {

constexpr int deepest_settings = 100;

/// Their trees take tens of bytes for each byte of text.
inline void refuse_large_settings(ByteView file, const Place& place = {}) {
    constexpr std::size_t largest = 16 << 20;
    if (file.size() > largest) throw Error(place, "the file is larger than " + describe_size(largest));
}

} // namespace smelt::cryengine

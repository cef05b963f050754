#pragma once

#include "base/bytes.hpp"

#include <optional>
#include <string>

namespace smelt::compilers {

struct NamedFile {
    std::string name;
    Bytes bytes;
};

struct Comparison {
    struct Channel {
        /// "r", "g", "b", "a", or "all".
        std::string name;
        /// Infinite where the two are the same.
        double psnr = 0;
        /// As a share of the full range.
        double largest = 0;
    };

    /// Those that both files store, and last all of them together, less an alpha that both leave opaque.
    std::vector<Channel> channels;
    /// A PNG of the differences in the first slice.
    Bytes picture;
};

/// Compares one level of two images or textures, through all their slices. A file with one level is taken as it is.
/// With a `gain`, also draws the differences times that. Throws Error if they can't be read or their sizes differ.
Comparison compare_textures(NamedFile a, NamedFile b, int level, std::optional<double> gain);

} // namespace smelt::compilers

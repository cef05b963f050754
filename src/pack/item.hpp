#pragma once

#include "base/digest.hpp"

namespace smelt::pack {

/// What becomes one entry of a pack.
struct Item {
    std::string name;
    std::string type;
    std::string id;
    /// The products that a game needs with it.
    std::vector<std::string> dependencies;
    /// The file that has its bytes.
    std::string path;
    Digest digest;
};

} // namespace smelt::pack

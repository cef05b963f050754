#pragma once

#include "base/bytes.hpp"
#include "runtime/src/ddsx.hpp"

#include <string>

namespace smelt::pack {

/// One texture of a .dxp.bin, not yet compressed.
struct Ddsx {
    /// "Wall.dds" gives "wall*", and then those of the sampler's settings that aren't defaults: "wall*?acq0-2-3".
    std::string name;
    runtime::DdsxHeader header{};
    Bytes data;
};

/// Throws Error for a file or a name that a pack can't hold.
Ddsx to_ddsx(std::string_view product, ByteView dds);

} // namespace smelt::pack

#pragma once

// Reads and replaces one tag in a TIFF's first directory, in either byte order, BigTIFF included.
// Follows section 2 of the TIFF 6.0 specification.

#include "base/bytes.hpp"

namespace smelt::cryengine {

/// The value of a tag that holds bytes; empty if it is absent. Throws Error if the file is damaged.
ByteView read_byte_tag(ByteView tiff, std::uint16_t tag);

/// An empty value removes the tag. Nothing else moves, as any tag may point anywhere: a new directory and the value go
/// to the end of the file, over those of an earlier call.
Bytes with_byte_tag(ByteView tiff, std::uint16_t tag, ByteView value);

} // namespace smelt::cryengine

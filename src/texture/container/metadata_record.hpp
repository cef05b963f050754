#pragma once

// `Metadata` as every container stores it. Games read these bytes: docs/texture-files.md lays them out.

#include "base/bytes.hpp"
#include "texture/container/metadata.hpp"

#include <optional>

namespace smelt::texture {

using MetadataRecord = std::array<std::uint8_t, 32>;

MetadataRecord pack_metadata(const Metadata& metadata);

/// Nothing unless the bytes start with a sound record of a version that we know.
std::optional<Metadata> unpack_metadata(ByteView bytes);

} // namespace smelt::texture

#pragma once

// A CryTIF is a TIFF whose Photoshop resources carry a settings string, as IPTC's "special instructions".

#include "base/bytes.hpp"

#include <optional>
#include <string>

namespace smelt::cryengine {

bool is_tiff(ByteView file);

/// Nothing if the TIFF has no settings. Throws Error if it is damaged.
std::optional<std::string> read_crytif_settings(ByteView tiff);

/// The TIFF with these settings in place of its own; empty ones remove them. Pixels, other tags, other resources and
/// other IPTC datasets stay as they are, and a later save reuses the room of an earlier one. Throws Error if the file
/// is damaged or the settings are too long.
Bytes with_crytif_settings(ByteView tiff, std::string_view settings);

/// Any image that Smelt reads as a TIFF with its alpha and depth. A TIFF stays as it is; of a DDS or KTX2 file it takes
/// the top level, with a cube's faces side by side.
Bytes convert_to_tiff(ByteView image);

} // namespace smelt::cryengine

#pragma once

// The bytes of a pack's entries.

#include "os/output_file.hpp"
#include "pack/item.hpp"
#include "pack/reader.hpp"

#include <map>

namespace smelt::pack {

/// Where some content went.
struct Stored {
    std::uint64_t offset = 0;
    std::vector<SmeltPackPiece> pieces;
};

struct Contents {
    std::map<Digest, Stored> by_digest;
    /// How many weren't copied from the earlier pack.
    std::size_t compressed = 0;
};

/// Appends each distinct content once, on all cores and in bounded memory. What `earlier` has, if it isn't null, is
/// copied as it is. Throws Error if a file doesn't have its digest.
Contents write_contents(os::OutputFile& file, std::span<const Item* const> items, const Reader* earlier);

enum class FrameChecksum { Without, With };

/// One zstd frame. Empty if that is no smaller.
Bytes compress(ByteView bytes, FrameChecksum checksum);

/// Changes whenever the same content might be stored in other bytes.
std::uint64_t compression_recipe();

} // namespace smelt::pack

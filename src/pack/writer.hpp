#pragma once

#include "pack/item.hpp"

namespace smelt::pack {

struct Written {
    std::size_t entries = 0;
    /// Of those that a patch takes away.
    std::size_t removed = 0;
    /// How many distinct contents had to be compressed.
    std::size_t compressed = 0;
    std::uint64_t size = 0;
};

/// `items` are sorted by name. Entries that the file at `path` has already are copied from it, and if it has them all
/// it is left alone. The bytes are the same either way.
Written write_pack(const std::string& path, std::span<const Item> items);

/// Only how the items differ from the pack at `base`, or from none if that is empty. `whole` may name a pack of all the
/// items, to copy from.
Written write_patch(const std::string& path, std::span<const Item> items, const std::string& base,
                    const std::string& whole);

} // namespace smelt::pack

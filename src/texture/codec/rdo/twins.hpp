#pragma once

#include "base/bytes.hpp"
#include "texture/codec/rdo/texels.hpp"

#include <vector>

namespace smelt::texture::rdo {

std::uint32_t hash_of(const Texels& texels);

/// The blocks whose texels and bytes repeat an earlier block's. zstd already gets those for next to nothing, however
/// far apart they lie, provided that they stay the same as each other.
class Twins {
public:
    /// `hashes` has each block's `hash_of`.
    Twins(const Source& source, ByteView blocks, const std::vector<std::uint32_t>& hashes);

    /// The first block that is the same: itself, unless it is a repeat.
    std::size_t eldest(std::size_t block) const { return links_[block] < 0 ? block : links_[block]; }

    /// How many blocks this one stands for: none if it is a repeat.
    int copies(std::size_t block) const { return links_[block] < 0 ? -links_[block] : 0; }

private:
    /// A repeat's eldest, or the negated copies.
    std::vector<std::int32_t> links_;
};

} // namespace smelt::texture::rdo

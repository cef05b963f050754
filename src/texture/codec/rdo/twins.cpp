#include "texture/codec/rdo/twins.hpp"

#include <bit>

namespace smelt::texture::rdo {

std::uint32_t hash_of(const Texels& texels) {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : std::bit_cast<std::array<std::uint64_t, 16>>(texels.colours)) {
        hash = (std::rotl(hash, 23) ^ word) * 0x9e3779b97f4a7c15;
    }
    return hash >> 32;
}

Twins::Twins(const Source& source, ByteView blocks, const std::vector<std::uint32_t>& hashes)
    : links_(hashes.size(), -1) {
    const int block_bytes = info(source.format).block_bytes;
    const auto same = [&](std::size_t a, std::size_t b) {
        return load_bits(&blocks[a * block_bytes], block_bytes) == load_bits(&blocks[b * block_bytes], block_bytes) &&
               source.texels(a) == source.texels(b);
    };
    // Giving up on a crowded stretch of the table misses a twin at worst, and bounds the time on any image.
    constexpr std::size_t most_probes = 16;
    constexpr std::int32_t vacant = -1;
    std::vector<std::int32_t> table(std::bit_ceil(2 * hashes.size()), vacant);
    for (std::size_t block = 0; block < hashes.size(); ++block) {
        for (std::size_t probe = 0; probe < most_probes; ++probe) {
            std::int32_t& earlier = table[(hashes[block] + probe) & (table.size() - 1)];
            if (earlier == vacant) {
                earlier = static_cast<std::int32_t>(block);
                break;
            }
            if (hashes[earlier] == hashes[block] && same(earlier, block)) {
                links_[block] = earlier;
                --links_[earlier];
                break;
            }
        }
    }
}

} // namespace smelt::texture::rdo

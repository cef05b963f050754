// Moves blocks into lanes and out again.
#if defined(SMELT_CODEC_BLOCKS) == defined(HWY_TARGET_TOGGLE)
#ifdef SMELT_CODEC_BLOCKS
#undef SMELT_CODEC_BLOCKS
#else
#define SMELT_CODEC_BLOCKS
#endif

#include "texture/codec/kernels/kernels.hpp"
#include "texture/codec/kernels/lanes_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace smelt::texture::HWY_NAMESPACE {

static_assert(Batch::capacity % lane_count == 0);

template <std::size_t Channels>
using Colour = std::array<Ints, Channels>;

/// A block's texels, in reading order.
template <std::size_t Channels>
using Texels = std::array<Colour<Channels>, 16>;

/// For each texel, its level on a line.
using Indices = std::array<Ints, 16>;

inline constexpr int blocks_per_part = lane_count / part_count;

/// The first channels of the blocks from `first` on, one block to a lane.
template <std::size_t Channels>
Texels<Channels> load_texels(const Batch& batch, int first) {
    Texels<Channels> texels;
    for (int y = 0; y < 4; ++y) {
        std::array<WideWords, 4> row;
        for (int p = 0; p < part_count; ++p) {
            const std::uint32_t* source = &batch.rows[y][4 * (first + p * blocks_per_part)];
            hn::LoadInterleaved4(WordTag(), source, row[0][p], row[1][p], row[2][p], row[3][p]);
        }
        for (int x = 0; x < 4; ++x) {
            for (std::size_t c = 0; c < Channels; ++c) {
                const Ints pair = c < 2 ? low_halves(row[x]) : high_halves(row[x]);
                texels[4 * y + x][c] = c % 2 ? shift_right(pair, 8) : pair & ints(255);
            }
        }
    }
    return texels;
}

/// `Count` adjacent channels, starting at `first`.
template <std::size_t Count, std::size_t Channels>
HWY_INLINE Texels<Count> take_channels(const Texels<Channels>& texels, int first) {
    Texels<Count> taken;
    for (int i = 0; i < 16; ++i) {
        for (std::size_t c = 0; c < Count; ++c) taken[i][c] = texels[i][first + c];
    }
    return taken;
}

/// An encoded block, in 16-bit pieces.
template <std::size_t Bits>
using Packed = std::array<Ints, Bits / 16>;

/// Writes fields from the lowest bit up. Once the caller's loops are unrolled, every position is a constant.
template <std::size_t Bits>
class BitWriter {
public:
    HWY_INLINE BitWriter() {
        HWY_UNROLL(8)
        for (Ints& piece : pieces_) piece = ints(0);
    }

    /// Moves on by `width` bits. A value may reach `overhang` bits further, where they merge with the next fields.
    HWY_INLINE void put(Ints value, int width, int overhang = 0) {
        if (width + overhang == 0) return;
        const std::size_t piece = position_ / 16;
        const int offset = position_ % 16;
        pieces_[piece] = pieces_[piece] | shift_left(value, offset);
        if (offset + width + overhang > 16 && piece + 1 < pieces_.size()) {
            pieces_[piece + 1] = pieces_[piece + 1] | shift_right(value, 16 - offset);
        }
        position_ += width;
    }

    HWY_INLINE const Packed<Bits>& packed() const { return pieces_; }

private:
    Packed<Bits> pieces_;
    int position_ = 0;
};

/// The encoding with the least error so far. The earlier one wins a tie.
template <std::size_t Bits>
struct Candidate {
    Packed<Bits> packed;
    /// The sum of squared differences.
    Reals error;

    HWY_INLINE void keep_better(const Candidate& other) {
        replace(other.error < error, packed, other.packed);
        error = min(error, other.error);
    }
};

HWY_INLINE Packed<128> join(const Packed<64>& a, const Packed<64>& b) {
    return {a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]};
}

/// Undoes the transposition of `load_texels`.
template <std::size_t Pieces>
HWY_INLINE void store_blocks(const std::array<Ints, Pieces>& packed, int first, Encoded& out) {
    for (int p = 0; p < part_count; ++p) {
        std::array<Words, Pieces / 2> words;
        for (std::size_t w = 0; w < words.size(); ++w) {
            words[w] =
                widen(as_naturals(packed[2 * w]))[p] | hn::ShiftLeft<16>(widen(as_naturals(packed[2 * w + 1]))[p]);
        }
        std::uint32_t* destination = &out.blocks[words.size() * (first + p * blocks_per_part)];
        if constexpr (Pieces == 4) {
            hn::StoreInterleaved2(words[0], words[1], WordTag(), destination);
        } else {
            hn::StoreInterleaved4(words[0], words[1], words[2], words[3], WordTag(), destination);
        }
    }
}

HWY_INLINE void store_candidate(const Candidate<128>& candidate, int first, Encoded& out) {
    store_blocks(candidate.packed, first, out);
    for (int p = 0; p < part_count; ++p) {
        hn::StoreU(candidate.error.parts[p], FloatTag(), &out.errors[first + p * blocks_per_part]);
    }
}

} // namespace smelt::texture::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

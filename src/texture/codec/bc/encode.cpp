#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/bc/solid.hpp"
#include "texture/codec/kernels/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <limits>
#include <memory>
#include <utility>

namespace smelt::texture {
namespace {

static_assert(std::endian::native == std::endian::little, "texels and blocks are handled as little-endian words");

/// Enough work to hide the cost of a task, and of the part-filled batches at its end.
constexpr std::size_t blocks_per_task = 4096;

constexpr std::size_t block_row_bytes = 4 * bytes_per_pixel(Depth::U8);

struct Encoder {
    Plan plan;
    SolidBlock (*solid)(std::uint32_t texel);
    /// The bits of alpha that are set in a texel that counts as opaque.
    std::uint32_t opaque_bits = 0xff000000;
};

Encoder encoder_for(Format format, const EncodeOptions& options) {
    switch (format) {
    case Format::Bc1: return {bc1_plan(options), solid_bc1, 0};
    case Format::Bc1a: return {bc1_plan(options), solid_bc1a, 0x80000000};
    case Format::Bc2: return {bc2_plan(options), solid_bc2};
    case Format::Bc3: return {bc3_plan(options), solid_bc3};
    case Format::Bc4: return {bc4_plan(options), solid_bc5};
    case Format::Bc4s: return {bc4s_plan(options), solid_bc5s};
    case Format::Bc5: return {bc5_plan(options), solid_bc5};
    case Format::Bc5s: return {bc5s_plan(options), solid_bc5s};
    default: return {bc7_plan(options), solid_bc7};
    }
}

/// Four rows of four texels.
struct BlockView {
    const std::uint8_t* corner;
    std::size_t pitch;

    const std::uint8_t* row(int y) const { return corner + y * pitch; }
};

using EdgeBlock = std::array<std::uint8_t, 4 * block_row_bytes>;

/// A block that overhangs the image is copied to `edge`, where it repeats the texels that it has: unlike a smeared
/// border, that keeps their weights equal in the smallest mips.
BlockView view_block(PixelView pixels, int left, int top, EdgeBlock& edge) {
    const int width = pixels.width - left;
    const int height = pixels.height - top;
    if (width >= 4 && height >= 4) return {pixels.row<std::uint8_t>(top) + 4 * left, std::size_t{4} * pixels.width};
    for (int i = 0; i < 16; ++i) {
        std::memcpy(&edge[4 * i], pixels.row<std::uint8_t>(top + i / 4 % height) + 4 * (left + i % 4 % width), 4);
    }
    return {edge.data(), block_row_bytes};
}

/// Lets the next row of blocks arrive while kernels work on this one. Four blocks share each of their four cache
/// lines, so each asks for one.
void prefetch_below(PixelView pixels, int left, int top) {
    __builtin_prefetch(pixels.row<std::uint8_t>(std::min(top + 4 + left / 4 % 4, pixels.height - 1)) + 4 * left);
}

struct Survey {
    std::uint32_t first_texel;
    bool solid;
    bool opaque;
};

Survey survey(BlockView block, std::uint32_t opaque_bits) {
    // Two texels at a time: the bits that are set in all of them, and in any.
    std::uint64_t all = ~std::uint64_t{0};
    std::uint64_t any = 0;
    for (int y = 0; y < 4; ++y) {
        std::array<std::uint64_t, 2> pairs;
        std::memcpy(pairs.data(), block.row(y), block_row_bytes);
        all &= pairs[0] & pairs[1];
        any |= pairs[0] | pairs[1];
    }
    const auto in_all = static_cast<std::uint32_t>(all & all >> 32);
    const auto in_any = static_cast<std::uint32_t>(any | any >> 32);
    return {in_all, in_all == in_any, (in_all & opaque_bits) == opaque_bits};
}

/// Sizes that the compiler knows become single moves.
void copy_block(const void* from, std::size_t block_bytes, std::uint8_t* to) {
    block_bytes == 8 ? std::memcpy(to, from, 8) : std::memcpy(to, from, 16);
}

/// Collects blocks for the first of some passes until they fill a batch, and hands those that need more to the next.
/// So no lane idles beside a block of another kind, or beside a harder one.
class Queue {
public:
    Queue(std::span<const Pass> passes, int block_bytes) : pass_(passes.front()), block_bytes_(block_bytes) {
        if (passes.size() > 1) next_ = std::make_unique<Queue>(passes.subspan(1), block_bytes);
    }

    /// `error` is that of the encoding already at `destination`.
    void push(BlockView block, std::uint8_t* destination, float error = not_encoded) {
        const int slot = batch_.count++;
        for (int y = 0; y < 4; ++y) std::memcpy(&batch_.rows[y][4 * slot], block.row(y), block_row_bytes);
        destinations_[slot] = destination;
        errors_[slot] = error;
        if (slot == Batch::capacity - 1) run();
    }

    void finish() {
        run();
        if (next_) next_->finish();
    }

private:
    static constexpr float not_encoded = std::numeric_limits<float>::max();

    void run() {
        pass_.kernel(batch_, pass_.effort, encoded_);
        const int count = std::exchange(batch_.count, 0);
        const std::size_t block_bytes = block_bytes_;
        for (int i = 0; i < count; ++i) {
            if (encoded_.errors[i] >= errors_[i]) continue;
            copy_block(&encoded_.blocks[i * block_bytes / 4], block_bytes, destinations_[i]);
        }
        if (next_) pass_on(count);
    }

    void pass_on(int count) {
        // Gathering the verdicts first spares a branch that no predictor could learn.
        std::uint32_t unsettled = 0;
        static_assert(Batch::capacity <= std::numeric_limits<decltype(unsettled)>::digits);
        for (int i = 0; i < count; ++i) {
            errors_[i] = std::min(errors_[i], encoded_.errors[i]);
            unsettled |= std::uint32_t{errors_[i] > next_->pass_.good_enough} << i;
        }
        for (; unsettled != 0; unsettled &= unsettled - 1) {
            const int i = std::countr_zero(unsettled);
            const BlockView block{reinterpret_cast<const std::uint8_t*>(&batch_.rows[0][4 * i]), sizeof batch_.rows[0]};
            next_->push(block, destinations_[i], errors_[i]);
        }
    }

    Batch batch_;
    Encoded encoded_{};
    std::array<std::uint8_t*, Batch::capacity> destinations_{};
    std::array<float, Batch::capacity> errors_{};
    Pass pass_;
    int block_bytes_;
    std::unique_ptr<Queue> next_;
};

} // namespace

void encode_bc(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out) {
    const Encoder encoder = encoder_for(format, options);
    const int block_bytes = info(format).block_bytes;
    const std::size_t across = (pixels.width + 3) / 4;
    const std::size_t down = (pixels.height + 3) / 4;

    parallel_for(down, std::max<std::size_t>(blocks_per_task / across, 1), [&](std::size_t begin, std::size_t end) {
        Queue opaque(encoder.plan.opaque, block_bytes);
        Queue translucent(encoder.plan.translucent, block_bytes);
        EdgeBlock edge;
        std::uint8_t* next = &out[begin * across * block_bytes];
        for (std::size_t row = begin; row < end; ++row) {
            for (int left = 0; left < pixels.width; left += 4, next += block_bytes) {
                const int top = static_cast<int>(4 * row);
                prefetch_below(pixels, left, top);
                const BlockView block = view_block(pixels, left, top, edge);
                const Survey found = survey(block, encoder.opaque_bits);
                if (found.solid) {
                    copy_block(encoder.solid(found.first_texel).data(), block_bytes, next);
                } else {
                    (found.opaque ? opaque : translucent).push(block, next);
                }
            }
        }
        opaque.finish();
        translucent.finish();
    });
}

} // namespace smelt::texture

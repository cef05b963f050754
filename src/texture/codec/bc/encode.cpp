#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/bc/solid.hpp"
#include "texture/codec/kernels/kernels.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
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
    /// The bits of alpha that are set in a texel that counts as opaque. None, if one plan serves all blocks.
    std::uint32_t opaque_bits;
};

Encoder encoder_for(Format format, const EncodeOptions& options) {
    switch (format) {
    case Format::Bc1: return {bc1_plan(options), solid_bc1, 0};
    case Format::Bc1a: return {bc1_plan(options), solid_bc1a, 0x80000000};
    case Format::Bc2: return {bc2_plan(options), solid_bc2, 0};
    case Format::Bc3: return {bc3_plan(options), solid_bc3, 0};
    case Format::Bc4: return {bc4_plan(options), solid_bc5, 0};
    case Format::Bc4s: return {bc4s_plan(options), solid_bc5s, 0};
    case Format::Bc5: return {bc5_plan(options), solid_bc5, 0};
    case Format::Bc5s: return {bc5s_plan(options), solid_bc5s, 0};
    default: return {bc7_plan(options), solid_bc7, 0xff000000};
    }
}

/// Four texels, as one of the compiler's own vectors so that a block stays in registers from image to batch.
using Row [[gnu::vector_size(block_row_bytes)]] = std::uint64_t;

struct Block {
    Row rows[4]; // NOLINT(*-avoid-c-arrays): a template argument would lose the vector attribute
};

Block load_block(const void* corner, std::size_t pitch) {
    Block block;
    for (int y = 0; y < 4; ++y) {
        std::memcpy(&block.rows[y], static_cast<const std::uint8_t*>(corner) + y * pitch, block_row_bytes);
    }
    return block;
}

/// A block that overhangs the image repeats the texels that it has: unlike a smeared border, that keeps their weights
/// equal in the smallest mips.
[[gnu::noinline]] std::array<std::uint32_t, 16> edge_texels(PixelView pixels, int left, int top) {
    const int width = pixels.width - left;
    const int height = pixels.height - top;
    std::array<std::uint32_t, 16> texels;
    for (int i = 0; i < 16; ++i) {
        std::memcpy(&texels[i], pixels.row<std::uint8_t>(top + i / 4 % height) + 4 * (left + i % 4 % width), 4);
    }
    return texels;
}

/// Combines all the block's texels by a bitwise operation.
std::uint32_t fold_texels(const Block& block, const auto& combine) {
    const Row row = combine(combine(block.rows[0], block.rows[1]), combine(block.rows[2], block.rows[3]));
    const std::uint64_t pair = combine(row[0], row[1]);
    return static_cast<std::uint32_t>(combine(pair, pair >> 32));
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
    void push(const Block& block, std::uint8_t* destination, float error = not_encoded) {
        const int slot = batch_.count++;
        for (int y = 0; y < 4; ++y) std::memcpy(&batch_.rows[y][4 * slot], &block.rows[y], block_row_bytes);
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

    [[gnu::noinline]] void run() {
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
        const float good_enough = next_->pass_.good_enough;
        for (int i = 0; i < Batch::capacity; ++i) errors_[i] = std::min(errors_[i], encoded_.errors[i]);
        for (int i = count - 1; i >= 0; --i) unsettled = 2 * unsettled + (errors_[i] > good_enough);
        for (; unsettled != 0; unsettled &= unsettled - 1) {
            const int i = std::countr_zero(unsettled);
            next_->push(load_block(&batch_.rows[0][4 * i], sizeof batch_.rows[0]), destinations_[i], errors_[i]);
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

/// Encodes the rows of texels from `top` to `bottom`.
[[gnu::flatten]] void encode_band(PixelView pixels, int top, int bottom, const Encoder& encoder, int block_bytes,
                                  std::uint8_t* out) {
    Queue opaque(encoder.plan.opaque, block_bytes);
    Queue translucent(encoder.plan.translucent, block_bytes);
    const auto route = [&, opaque_bits = encoder.opaque_bits](const Block& block) {
        const std::uint32_t set_in_all = fold_texels(block, std::bit_and());
        if (set_in_all == fold_texels(block, std::bit_or())) {
            copy_block(encoder.solid(set_in_all).data(), block_bytes, out);
        } else {
            ((set_in_all & opaque_bits) == opaque_bits ? opaque : translucent).push(block, out);
        }
        out += block_bytes;
    };

    const std::size_t pitch = std::size_t{4} * pixels.width;
    for (; top < bottom; top += 4) {
        const int whole_blocks = pixels.height - top >= 4 ? pixels.width / 4 : 0;
        const auto* const row = pixels.row<std::uint8_t>(top);
        // The next row of blocks arrives while kernels work on this one. Its lines are as many as this one's blocks.
        const std::uint8_t* const below = pixels.height - top >= 8 ? row + 4 * pitch : row;
        for (int i = 0; i < whole_blocks; ++i) {
            __builtin_prefetch(below + 4 * block_row_bytes * i, 0, 2);
            route(load_block(row + block_row_bytes * i, pitch));
        }
        for (int left = 4 * whole_blocks; left < pixels.width; left += 4) {
            route(load_block(edge_texels(pixels, left, top).data(), block_row_bytes));
        }
    }
    opaque.finish();
    translucent.finish();
}

} // namespace

void encode_bc(PixelView pixels, Format format, const EncodeOptions& options, std::span<std::uint8_t> out) {
    const Encoder encoder = encoder_for(format, options);
    const int block_bytes = info(format).block_bytes;
    const std::size_t across = (pixels.width + 3) / 4;
    const std::size_t down = (pixels.height + 3) / 4;
    parallel_for(down, std::max<std::size_t>(blocks_per_task / across, 1), [&](std::size_t begin, std::size_t end) {
        encode_band(pixels, static_cast<int>(4 * begin), static_cast<int>(4 * end), encoder, block_bytes,
                    &out[begin * across * block_bytes]);
    });
}

} // namespace smelt::texture

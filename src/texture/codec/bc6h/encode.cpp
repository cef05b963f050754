#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/bc6h/kernel.hpp"
#include "texture/codec/bc6h/modes.hpp"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

namespace smelt::texture {
namespace bc6h {
namespace {

/// Enough work to hide the cost of a task, and of the part-filled batches at its end.
constexpr std::size_t blocks_per_task = 2048;

/// Fills a batch with the blocks from a corner rightward. A block that overhangs repeats the texels that it has.
void read_strip(PixelView pixels, int left, int top, const Plan& plan, Batch& strip) {
    const int width = std::min(pixels.width - left, 4 * Batch::capacity);
    strip.count = (width + 3) / 4;
    for (int y = 0; y < 4; ++y) {
        std::int32_t* const row = strip.rows[y].data();
        plan.to_halves({pixels.row<float>(top + y % (pixels.height - top)) + 4 * left, std::size_t{4} * width}, row);
        for (int x = width; x % 4 != 0; ++x) std::copy_n(row + 2 * (x - width % 4), 2, row + 2 * x);
    }
}

/// Takes blocks through the passes. They wait for a later one until they fill a batch, so that hard blocks share
/// vectors with each other however far apart they lie.
class Pipeline {
public:
    Pipeline(const Plan& plan, Weights weights) : plan_(plan), weights_(weights) {}

    /// Takes up to a batch of blocks from a corner rightward, which go end to end from `destination`.
    void add_strip(PixelView pixels, int left, int top, std::uint8_t* destination) {
        auto& [batch, tickets] = stages_.front();
        read_strip(pixels, left, top, plan_, batch);
        for (int i = 0; i < batch.count; ++i) {
            tickets[i] = {destination + i * block_bytes, std::numeric_limits<float>::infinity()};
        }
        run(0);
    }

    void finish() {
        for (std::size_t s = 1; s < pass_count; ++s) run(s);
    }

private:
    /// Where a block goes, and the error of what is there already.
    struct Ticket {
        std::uint8_t* destination;
        float error;
    };

    struct Stage {
        Batch batch;
        std::array<Ticket, Batch::capacity> tickets;
    };

    void enqueue(std::size_t s, const Batch& from, int index, Ticket ticket) {
        constexpr int length = Batch::words_per_row;
        Batch& batch = stages_[s].batch;
        for (int y = 0; y < 4; ++y) {
            std::memcpy(&batch.rows[y][length * batch.count], &from.rows[y][length * index], 4 * length);
        }
        stages_[s].tickets[batch.count++] = ticket;
        if (batch.count == Batch::capacity) run(s);
    }

    void run(std::size_t s) {
        auto& [batch, tickets] = stages_[s];
        const Pass& pass = plan_.passes[s];
        Encoded encoded;
        pass.kernel(batch, pass.effort, weights_, encoded);
        for (int i = 0, count = std::exchange(batch.count, 0); i < count; ++i) {
            Ticket ticket = tickets[i];
            if (encoded.errors[i] < ticket.error) {
                std::memcpy(ticket.destination, &encoded.blocks[4 * i], block_bytes);
                ticket.error = encoded.errors[i];
            }
            const bool goes_on = s + 1 < pass_count && ticket.error > plan_.passes[s + 1].good_enough;
            if (goes_on) enqueue(s + 1, batch, i, ticket);
        }
    }

    const Plan& plan_;
    Weights weights_;
    std::array<Stage, pass_count> stages_{};
};

} // namespace
} // namespace bc6h

void encode_bc6h(PixelView pixels, const EncodeOptions& options, std::span<std::uint8_t> out) {
    const bc6h::Plan plan = bc6h::plan_for(options);
    const std::size_t across = (pixels.width + 3) / 4;
    const std::size_t rows_per_task = std::max<std::size_t>(bc6h::blocks_per_task / across, 1);
    parallel_for((pixels.height + 3) / 4, rows_per_task, [&](std::size_t begin, std::size_t end) {
        bc6h::Pipeline pipeline(plan, options.weights);
        for (std::size_t row = begin; row < end; ++row) {
            for (std::size_t column = 0; column < across; column += bc6h::Batch::capacity) {
                pipeline.add_strip(pixels, static_cast<int>(4 * column), static_cast<int>(4 * row),
                                   &out[(row * across + column) * bc6h::block_bytes]);
            }
        }
        pipeline.finish();
    });
}

} // namespace smelt::texture

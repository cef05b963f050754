// Surveys an image, shares out the error that it may gain among runs of its blocks, and has each run searched.

#include "texture/codec/codecs.hpp"

#include "base/parallel.hpp"
#include "texture/codec/rdo/search.hpp"
#include "texture/codec/rdo/twins.hpp"

#include <algorithm>
#include <numeric>

namespace smelt::texture {
namespace rdo {
namespace {

/// Longer runs find more heads to borrow, and shorter ones keep more threads busy.
constexpr std::size_t blocks_per_run = 16384;

/// A block pays half the going rate for a bit when its roughness is this many times the error that a tolerant texel
/// may gain. Even a flat one counts as a little rough.
constexpr double half_tolerant_roughness = 2;
constexpr float least_roughness = 0.5F;

struct Survey {
    /// Of the ordinary encoder's blocks.
    Errors errors;
    std::vector<float> roughness;
    Twins twins;
};

Survey survey(const Job& job, ByteView blocks) {
    const std::size_t count = blocks.size() / job.block_bytes;
    std::vector<Errors> run_errors((count + blocks_per_run - 1) / blocks_per_run);
    std::vector<float> roughness(count);
    std::vector<std::uint32_t> hashes(count);
    parallel_for(count, blocks_per_run, [&](std::size_t begin, std::size_t end) {
        Errors errors{};
        for (std::size_t n = begin; n < end; ++n) {
            const Texels texels = job.texels(n);
            errors = errors + errors_of(job, texels, load_bits(&blocks[n * job.block_bytes], job.block_bytes));
            roughness[n] = character_of(texels).roughness;
            hashes[n] = hash_of(texels);
        }
        run_errors[begin / blocks_per_run] = errors;
    });
    return {std::accumulate(run_errors.begin(), run_errors.end(), Errors{}), std::move(roughness),
            Twins(job, blocks, hashes)};
}

/// How readily each block takes on error, from 0 to 1. Repeats take on none of their own.
std::vector<float> tolerances_of(const Survey& found, const Errors& allowance) {
    std::vector<float> tolerances(found.roughness.size());
    // The error falls on the tolerant blocks alone, so a second round allows for how few they may be.
    auto bearers = static_cast<double>(tolerances.size());
    for (int round = 0; round < 2; ++round) {
        const auto half = static_cast<float>(half_tolerant_roughness * allowance.unweighted() / (16 * bearers));
        bearers = 0;
        for (std::size_t n = 0; n < tolerances.size(); ++n) {
            const float roughness = found.roughness[n] + least_roughness;
            if (found.twins.copies(n) > 0) tolerances[n] = roughness / (roughness + half);
            bearers += tolerances[n] * static_cast<float>(found.twins.copies(n));
        }
    }
    return tolerances;
}

double sum_of(std::span<const float> values) {
    return std::accumulate(values.begin(), values.end(), 0.);
}

/// BC7 blocks from `begin` to `end` by the fastest encoder, which seldom has time for more than one line.
Bytes single_lines(PixelView pixels, EncodeOptions options, std::size_t begin, std::size_t end) {
    const std::size_t across = (pixels.width + 3) / 4;
    const int top = static_cast<int>(begin / across * 4);
    const int height = std::min(static_cast<int>((end + across - 1) / across * 4), pixels.height) - top;
    Bytes blocks(encoded_size(Format::Bc7, pixels.width, height));
    options.quality = Quality::Fast;
    encode_bc({pixels.row<std::uint8_t>(top), pixels.width, height}, Format::Bc7, options, blocks);
    blocks.erase(blocks.begin(), blocks.begin() + static_cast<std::ptrdiff_t>(begin % across * sizeof(Bits)));
    return blocks;
}

void trade(const Job& job, const EncodeOptions& options, std::span<std::uint8_t> blocks) {
    const Survey found = survey(job, blocks);
    const Errors allowance = found.errors * error_growth(options.rdo);
    const std::vector<float> tolerances = tolerances_of(found, allowance);
    const double whole_appetite = sum_of(tolerances);
    const Twins& twins = found.twins;
    const std::size_t block_bytes = job.block_bytes;

    parallel_for(tolerances.size(), blocks_per_run, [&](std::size_t begin, std::size_t end) {
        const double appetite = sum_of(std::span(tolerances).subspan(begin, end - begin));
        const Bytes lines = job.format == Format::Bc7 ? single_lines(job.pixels, options, begin, end) : Bytes();
        Search search(job, blocks.subspan(begin * block_bytes, (end - begin) * block_bytes),
                      Budget(allowance * (appetite / whole_appetite), appetite));
        for (std::size_t n = begin; n < end; ++n) {
            if (const std::size_t eldest = twins.eldest(n); eldest != n) {
                // An eldest in an earlier run may be changing on another thread, so its copies wait.
                search.accept(search.block(static_cast<int>((eldest < begin ? n : eldest) - begin)));
            } else {
                const Bits line = lines.empty() ? 0 : load_bits(&lines[(n - begin) * block_bytes], job.block_bytes);
                search.choose(job.texels(n), tolerances[n], twins.copies(n), line);
            }
        }
    });
    for (std::size_t n = 0; n < tolerances.size(); ++n) {
        const Bits eldest = load_bits(&blocks[twins.eldest(n) * block_bytes], job.block_bytes);
        store_bits(eldest, job.block_bytes, &blocks[n * block_bytes]);
    }
}

} // namespace
} // namespace rdo

void trade_error_for_size(PixelView pixels, Format format, const EncodeOptions& options,
                          std::span<std::uint8_t> blocks) {
    const rdo::Kernels kernels = rdo::kernels_for(options.instruction_set, info(format).channels);
    rdo::trade({{pixels, format}, info(format).block_bytes, rdo::channel_weights(options.weights), kernels}, options,
               blocks);
}

} // namespace smelt::texture

// Measures the trade of error for packed size against bc7enc_rdo's: rdo_bench
//
// Savings are under zstd level 19 and losses as Mesa decodes, both means over the images. Speed is that of the whole
// encode on one thread, in CPU time. Exits with 1 if a row saves less or loses more than bc7enc_rdo.

#include "base/parallel.hpp"
#include "crop.hpp"
#include "encoders_yardstick.hpp"
#include "support/files.hpp"
#include "support/mesa.hpp"
#include "support/psnr.hpp"
#include "texture/codec/encode.hpp"
#include "texture/read/read.hpp"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <ctime>

namespace smelt::bench {
namespace {

using texture::Format;
using texture::PixelView;

struct Trade {
    double percent_saved;
    double decibels_lost;
};

struct Row {
    Format format;
    /// bc7enc_rdo's, at 0.2 to 0.5 Mpix/s. We are allowed the same loss.
    Trade peer;
};

constexpr std::array<Row, 3> rows{{{Format::Bc1, {9, 0.16}}, {Format::Bc1, {16, 1.2}}, {Format::Bc7, {19, 5.9}}}};

constexpr std::array image_names{"forklift_diff", "helmet_metal_diff", "marble_npot_diff"};

/// The least of a few turns, since noise only ever adds.
double seconds_for(const std::function<void()>& work) {
    constexpr int turns = 3;
    std::array<std::clock_t, turns> ticks;
    for (std::clock_t& taken : ticks) {
        const std::clock_t start = std::clock();
        work();
        taken = std::clock() - start;
    }
    return static_cast<double>(std::ranges::min(ticks)) / CLOCKS_PER_SEC;
}

struct Outcome {
    double packed_bytes;
    double psnr;
    double seconds;
};

Outcome encode_and_pack(PixelView pixels, Format format, double rdo) {
    constexpr int zstd_level = 19;
    Bytes blocks(texture::encoded_size(format, pixels.width, pixels.height));
    const double seconds = seconds_for([&] { texture::encode(pixels, format, {.rdo = rdo}, blocks); });
    Bytes packed(ZSTD_compressBound(blocks.size()));
    const std::size_t size = ZSTD_compress(packed.data(), packed.size(), blocks.data(), blocks.size(), zstd_level);
    if (ZSTD_isError(size)) throw std::runtime_error(ZSTD_getErrorName(size));
    const Bytes decoded = test::mesa_decode(blocks, format, pixels.width, pixels.height);
    return {static_cast<double>(size), test::psnr({pixels.data, decoded.size()}, decoded, 3), seconds};
}

/// Prints the row, and says whether it is as good as the peer's.
bool measure(const Row& row, std::span<const texture::Image> images) {
    Trade ours{};
    double megapixels = 0;
    double seconds = 0;
    double yardstick_seconds = 0;
    for (const texture::Image& image : images) {
        const Outcome plain = encode_and_pack(image.view(), row.format, 0);
        const Outcome traded = encode_and_pack(image.view(), row.format, row.peer.decibels_lost);
        ours.percent_saved += 100 * (1 - traded.packed_bytes / plain.packed_bytes) / images.size();
        ours.decibels_lost += (plain.psnr - traded.psnr) / images.size();
        megapixels += image.width() * image.height() / 1e6;
        seconds += traded.seconds;
        Bytes blocks(texture::encoded_size(Format::Bc1, image.width(), image.height()));
        yardstick_seconds += seconds_for([&] { encode_with_stb_dxt(image.view(), blocks); });
    }
    const bool matched = ours.percent_saved >= row.peer.percent_saved && ours.decibels_lost <= row.peer.decibels_lost;
    const auto text = [](Trade trade) {
        return fmt::format("{:.1f}% for {:.2f}", trade.percent_saved, trade.decibels_lost);
    };
    fmt::print("{:<7}{:>17}{:>17}{:>9.1f}{:>14.3f}  {}\n", texture::info(row.format).name, text(ours), text(row.peer),
               megapixels / seconds, yardstick_seconds / seconds, matched ? "ahead" : "WORSE");
    return matched;
}

int run() {
    const auto folder = test::corpus_path("textures");
    if (!folder) {
        std::puts("RDO skipped: SMELT_CORPUS is not set");
        return 0;
    }
    std::vector<texture::Image> images;
    images.reserve(image_names.size());
    for (const char* name : image_names) {
        const texture::Image whole = texture::read_image(test::load(fmt::format("{}/{}.png", *folder, name))).image;
        images.push_back(centre_of(whole.view()));
    }
    const ThreadLimit one_thread(1);
    fmt::print("{:<7}{:>17}{:>17}{:>9}{:>14}\n", "RDO", "Saved for dB", "bc7enc_rdo", "Mpix/s", "Times stb_dxt");
    bool all_matched = true;
    for (const Row& row : rows) all_matched &= measure(row, images);
    return all_matched ? 0 : 1;
}

} // namespace
} // namespace smelt::bench

int main() {
    try {
        return smelt::bench::run();
    } catch (const std::exception& error) {
        std::fprintf(stderr, "rdo_bench: %s\n", error.what());
        return 2;
    }
}

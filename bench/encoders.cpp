// Measures the block encoders against their floors and goals: encoder_bench [--json] [FILTER]
//
// One thread, CPU time, PSNR as Mesa decodes. Absolute speed drifts on a shared machine, so speed is a multiple of
// stb_dxt's, timed in turns with each row. Exits with 1 if a row misses its floor.

#include "base/parallel.hpp"
#include "encoders_yardstick.hpp"
#include "support/files.hpp"
#include "support/mesa.hpp"
#include "texture/codec/encode.hpp"
#include "texture/codec/psnr.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <stb_image.h>

#include <algorithm>
#include <ctime>
#include <map>
#include <memory>

namespace smelt::bench {
namespace {

using texture::Format;
using texture::Quality;

/// Images of the corpus's `textures` folder, and how many of their channels count.
struct ImageSet {
    std::vector<std::string> names;
    int channels;
};

struct Score {
    double psnr;
    /// As a multiple of stb_dxt's.
    double speed;

    bool reaches(Score target) const { return psnr >= target.psnr && speed >= target.speed; }
};

struct Row {
    std::string name;
    Format format;
    Quality quality;
    ImageSet images;
    Score floor;
    Score goal;
};

ImageSet rgb_set() {
    return {{"scifi_panel_diff", "forklift_diff", "boombox_diff", "helmet_metal_diff", "wool_diff", "marble_npot_diff",
             "burano_npot_diff"},
            3};
}

std::vector<Row> all_rows() {
    const ImageSet rgb = rgb_set();
    const ImageSet rgba{{"leaves_diffa", "shapes_diffa"}, 4};
    const ImageSet rg{{"forklift_ddn", "helmet_leather_ddn", "shapes_ddn", "wool_ddn"}, 2};
    return {
        {"BC7 RGB fast", Format::Bc7, Quality::Fast, rgb, {42.7, 3}, {43.0, 6}},
        {"BC7 RGB normal", Format::Bc7, Quality::Normal, rgb, {46.4, 0.5}, {47.1, 0.6}},
        {"BC7 RGB best", Format::Bc7, Quality::Best, rgb, {47.5, 0.04}, {47.8, 0.1}},
        {"BC7 RGBA normal", Format::Bc7, Quality::Normal, rgba, {39.0, 0.3}, {39.4, 0.55}},
        {"BC7 RGBA best", Format::Bc7, Quality::Best, rgba, {39.9, 0.03}, {40.1, 0.08}},
        {"BC1 normal", Format::Bc1, Quality::Normal, rgb, {36.3, 2}, {36.6, 4.6}},
        {"BC1 best", Format::Bc1, Quality::Best, rgb, {36.9, 0.1}, {37.1, 0.3}},
        {"BC5 normal", Format::Bc5, Quality::Normal, rg, {47.6, 3}, {47.8, 7}},
        {"BC5 best", Format::Bc5, Quality::Best, rg, {48.6, 0.1}, {49.0, 0.4}},
        {"ETC2 RGB normal", Format::Etc2, Quality::Normal, rgb, {36.3, 0.15}, {36.8, 0.5}},
        {"ETC2 RGBA normal", Format::Etc2a, Quality::Normal, rgba, {34.5, 0.1}, {35.0, 0.4}},
    };
}

/// Each image's time is its least over this many turns, since noise only ever adds.
constexpr int turns = 7;

struct Image {
    Bytes pixels;
    int width;
    int height;

    texture::PixelView view() const { return {pixels.data(), width, height}; }
};

/// The centre of an image: at most 1024 a side, with sides a multiple of 8 and the corner a multiple of 4.
Image load_crop(const std::string& name) {
    const std::string path = test::corpus_path("textures/" + name + ".png").value();
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> full(stbi_load(path.c_str(), &width, &height, nullptr, 4),
                                                         stbi_image_free);
    if (!full) throw std::runtime_error("can't read " + path);

    Image crop{{}, std::min(width, 1024) / 8 * 8, std::min(height, 1024) / 8 * 8};
    const int left = (width - crop.width) / 2 / 4 * 4;
    const int top = (height - crop.height) / 2 / 4 * 4;
    for (int y = top; y < top + crop.height; ++y) {
        const stbi_uc* row = full.get() + 4 * (y * width + left);
        crop.pixels.insert(crop.pixels.end(), row, row + 4 * crop.width);
    }
    return crop;
}

const Image& crop_of(const std::string& name) {
    static std::map<std::string, Image> loaded;
    if (!loaded.contains(name)) loaded[name] = load_crop(name);
    return loaded[name];
}

/// One encoder's runs over one set of images.
class Trial {
public:
    using Encode = std::function<void(texture::PixelView, std::span<std::uint8_t>)>;

    Trial(const ImageSet& set, Format format, Encode encode)
        : format_(format), channels_(set.channels), encode_(std::move(encode)) {
        for (const std::string& name : set.names) {
            const Image& image = crop_of(name);
            runs_.push_back({&image, Bytes(texture::encoded_size(format, image.width, image.height))});
        }
    }

    void take_turn() {
        for (Run& run : runs_) {
            const std::clock_t start = std::clock();
            encode_(run.image->view(), run.blocks);
            run.seconds = std::min(run.seconds, static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
        }
    }

    double megapixels_per_second() const {
        double pixels = 0;
        double seconds = 0;
        for (const Run& run : runs_) {
            pixels += run.image->width * run.image->height;
            seconds += run.seconds;
        }
        return pixels / seconds / 1e6;
    }

    double mean_psnr() const {
        double sum = 0;
        for (const Run& run : runs_) {
            const Bytes decoded = test::mesa_decode(run.blocks, format_, run.image->width, run.image->height);
            sum += texture::psnr(run.image->pixels, decoded, channels_);
        }
        return sum / static_cast<double>(runs_.size());
    }

private:
    struct Run {
        const Image* image;
        Bytes blocks;
        double seconds = 1e9;
    };

    Format format_;
    int channels_;
    Encode encode_;
    std::vector<Run> runs_;
};

struct Result {
    Row row;
    Score score;
    double megapixels_per_second;
    double yardstick_megapixels_per_second;
};

Result measure(const Row& row) {
    Trial yardstick(rgb_set(), Format::Bc1, encode_with_stb_dxt);
    Trial ours(row.images, row.format, [&](texture::PixelView pixels, std::span<std::uint8_t> out) {
        texture::encode(pixels, row.format, {.quality = row.quality}, out);
    });
    for (int turn = 0; turn < turns; ++turn) {
        yardstick.take_turn();
        ours.take_turn();
    }
    const double rate = ours.megapixels_per_second();
    const double yardstick_rate = yardstick.megapixels_per_second();
    return {row, {ours.mean_psnr(), rate / yardstick_rate}, rate, yardstick_rate};
}

bool meets_floor(const Result& result) {
    return result.score.reaches(result.row.floor);
}

void print_table(const std::vector<Result>& results) {
    const auto text = [](Score score) { return fmt::format("{:.2f} at {:.2f}", score.psnr, score.speed); };
    fmt::print("{:<17}{:>16}{:>16}{:>16}{:>9}{:>9}\n", "Encoder", "dB at speed", "Floor", "Goal", "Mpix/s", "stb_dxt");
    for (const Result& result : results) {
        const auto& [row, score, rate, yardstick_rate] = result;
        const char* verdict = score.reaches(row.goal) ? "goal met" : meets_floor(result) ? "floor met" : "FLOOR MISSED";
        fmt::print("{:<17}{:>16}{:>16}{:>16}{:>9.0f}{:>9.0f}  {}\n", row.name, text(score), text(row.floor),
                   text(row.goal), rate, yardstick_rate, verdict);
    }
}

void print_json(const std::vector<Result>& results) {
    const auto object = [](Score score) { return nlohmann::json{{"psnr", score.psnr}, {"speed", score.speed}}; };
    nlohmann::json report;
    for (const auto& [row, score, rate, yardstick_rate] : results) {
        report["rows"].push_back({{"name", row.name},
                                  {"measured", object(score)},
                                  {"floor", object(row.floor)},
                                  {"goal", object(row.goal)},
                                  {"megapixels_per_second", rate},
                                  {"stb_dxt_megapixels_per_second", yardstick_rate},
                                  {"floor_met", score.reaches(row.floor)},
                                  {"goal_met", score.reaches(row.goal)}});
    }
    fmt::print("{}\n", report.dump(2));
}

int run(std::string_view filter, bool as_json) {
    std::vector<Row> rows = all_rows();
    std::erase_if(rows, [&](const Row& row) { return row.name.find(filter) == std::string::npos; });
    if (rows.empty()) throw std::runtime_error(fmt::format("no row's name contains '{}'", filter));
    if (!test::corpus_path("textures")) {
        std::puts(as_json ? R"({"skipped": "SMELT_CORPUS is not set"})" : "Encoders skipped: SMELT_CORPUS is not set");
        return 0;
    }

    const ThreadLimit one_thread(1);
    std::vector<Result> results;
    std::ranges::transform(rows, std::back_inserter(results), measure);
    as_json ? print_json(results) : print_table(results);
    return std::ranges::all_of(results, meets_floor) ? 0 : 1;
}

} // namespace
} // namespace smelt::bench

int main(int argc, char** argv) {
    try {
        std::vector<std::string_view> arguments(argv + 1, argv + argc);
        const bool as_json = std::erase(arguments, "--json") > 0;
        if (arguments.size() > 1) throw std::runtime_error("usage: encoder_bench [--json] [FILTER]");
        return smelt::bench::run(arguments.empty() ? "" : arguments.front(), as_json);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "encoder_bench: %s\n", error.what());
        return 2;
    }
}

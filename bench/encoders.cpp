// Measures the block encoders against their floors and goals: encoder_bench [--json] [FILTER]
//
// One thread, CPU time, PSNR as Mesa decodes. Absolute speed drifts on a shared machine, so speed is a multiple of
// stb_dxt's, timed in turns with each row. Exits with 1 if a row misses its floor.

#include "base/parallel.hpp"
#include "crop.hpp"
#include "encoders_yardstick.hpp"
#include "support/files.hpp"
#include "support/mesa.hpp"
#include "support/psnr.hpp"
#include "texture/codec/encode.hpp"
#include "texture/codec/half.hpp"
#include "texture/read/read.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <ctime>
#include <map>
#include <optional>

namespace smelt::bench {
namespace {

using texture::Depth;
using texture::Format;
using texture::Image;
using texture::PixelView;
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

struct Targets {
    Score floor;
    Score goal;
};

/// One format, on one set of images, at one quality.
struct Row {
    std::string group;
    std::string quality_name;
    Format format;
    Quality quality;
    ImageSet images;
    std::optional<Targets> targets;

    std::string name() const { return group + " " + quality_name; }
};

ImageSet rgb_set() {
    return {{"scifi_panel_diff.png", "forklift_diff.png", "boombox_diff.png", "helmet_metal_diff.png", "wool_diff.png",
             "marble_npot_diff.png", "burano_npot_diff.png"},
            3};
}

std::vector<Row> all_rows() {
    const ImageSet rgb = rgb_set();
    const ImageSet rgba{{"leaves_diffa.png", "shapes_diffa.png"}, 4};
    const ImageSet rg{{"forklift_ddn.png", "helmet_leather_ddn.png", "shapes_ddn.png", "wool_ddn.png"}, 2};
    const ImageSet hdr{{"canarywharf_hdr.hdr", "arboretum_hdr.exr"}, 3};
    const std::map<std::string, std::optional<Targets>> targets{
        {"BC7 RGB fast", {{{42.7, 3}, {43.0, 6}}}},         {"BC7 RGB normal", {{{46.4, 0.5}, {47.1, 0.6}}}},
        {"BC7 RGB best", {{{47.5, 0.04}, {47.8, 0.1}}}},    {"BC7 RGBA normal", {{{39.0, 0.3}, {39.4, 0.55}}}},
        {"BC7 RGBA best", {{{39.9, 0.03}, {40.1, 0.08}}}},  {"BC1 normal", {{{36.3, 2}, {36.6, 4.6}}}},
        {"BC1 best", {{{36.9, 0.1}, {37.1, 0.3}}}},         {"BC5 normal", {{{47.6, 3}, {47.8, 7}}}},
        {"BC5 best", {{{48.6, 0.1}, {49.0, 0.4}}}},         {"ETC2 RGB normal", {{{36.3, 0.15}, {36.8, 0.5}}}},
        {"ETC2 RGBA normal", {{{34.5, 0.1}, {35.0, 0.4}}}}, {"BC6H normal", {{{55.3, 0.15}, {55.9, 0.75}}}},
    };

    std::vector<Row> rows;
    const auto add = [&](const std::string& group, Format format, const ImageSet& images) {
        for (const auto& [name, quality] :
             {std::pair{"fast", Quality::Fast}, {"normal", Quality::Normal}, {"best", Quality::Best}}) {
            Row& row = rows.emplace_back(Row{group, name, format, quality, images});
            if (targets.contains(row.name())) row.targets = targets.at(row.name());
        }
    };
    add("BC7 RGB", Format::Bc7, rgb);
    add("BC7 RGBA", Format::Bc7, rgba);
    add("BC1", Format::Bc1, rgb);
    add("BC5", Format::Bc5, rg);
    add("ETC2 RGB", Format::Etc2, rgb);
    add("ETC2 RGBA", Format::Etc2a, rgba);
    add("BC6H", Format::Bc6h, hdr);
    return rows;
}

/// Each image's time is its least over several turns, since noise only ever adds. A slow row stops early, once it has
/// had its share of a run's time.
constexpr int most_turns = 7;
constexpr int fewest_turns = 2;
constexpr double seconds_per_row = 3;

double cpu_seconds() {
    return static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

Image load_crop(const std::string& name, Depth depth) {
    const Image full = texture::read_image(test::load(test::corpus_path("textures/" + name).value())).image;
    return texture::convert_depth(centre_of(full.view()).view(), depth);
}

PixelView crop_of(const std::string& name, Depth depth) {
    static std::map<std::pair<std::string, Depth>, Image> loaded;
    const auto [entry, is_new] = loaded.try_emplace({name, depth});
    if (is_new) entry->second = load_crop(name, depth);
    return entry->second.view();
}

/// PSNR between float RGBA images, on the bits of their colours as unsigned half floats.
double half_psnr(ByteView a, ByteView b) {
    const auto bits = [](const std::uint8_t* pixel, int channel) -> double {
        float value = 0;
        std::memcpy(&value, pixel + channel * sizeof value, sizeof value);
        return value > 0 ? texture::to_half(value) : 0;
    };
    double squares = 0;
    double samples = 0;
    for (std::size_t pixel = 0; pixel < a.size(); pixel += bytes_per_pixel(Depth::F32), samples += 3) {
        for (int c = 0; c < 3; ++c) squares += std::pow(bits(&a[pixel], c) - bits(&b[pixel], c), 2);
    }
    return 20 * std::log10(texture::to_half(texture::largest_half) / std::sqrt(squares / samples));
}

/// One encoder's runs over one set of images.
class Trial {
public:
    using Encode = std::function<void(PixelView, std::span<std::uint8_t>)>;

    Trial(const ImageSet& set, Format format, Encode encode)
        : format_(format), channels_(set.channels), encode_(std::move(encode)) {
        for (const std::string& name : set.names) {
            const PixelView image = crop_of(name, texture::info(format).depth);
            runs_.push_back({image, Bytes(texture::encoded_size(format, image.width, image.height))});
        }
    }

    void take_turn() {
        for (Run& run : runs_) {
            const double start = cpu_seconds();
            encode_(run.image, run.blocks);
            run.seconds = std::min(run.seconds, cpu_seconds() - start);
        }
    }

    double megapixels_per_second() const {
        double pixels = 0;
        double seconds = 0;
        for (const Run& run : runs_) {
            pixels += run.image.width * run.image.height;
            seconds += run.seconds;
        }
        return pixels / seconds / 1e6;
    }

    double mean_psnr() const {
        double sum = 0;
        for (const Run& run : runs_) {
            const Bytes decoded = test::mesa_decode(run.blocks, format_, run.image.width, run.image.height);
            const ByteView source(run.image.data, decoded.size());
            sum += run.image.depth == Depth::F32 ? half_psnr(source, decoded) : test::psnr(source, decoded, channels_);
        }
        return sum / static_cast<double>(runs_.size());
    }

private:
    struct Run {
        PixelView image;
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
    Trial ours(row.images, row.format, [&](PixelView pixels, std::span<std::uint8_t> out) {
        texture::encode(pixels, row.format, {.quality = row.quality}, out);
    });
    const double deadline = cpu_seconds() + seconds_per_row;
    for (int turn = 0; turn < most_turns; ++turn) {
        yardstick.take_turn();
        if (turn < fewest_turns || cpu_seconds() < deadline) ours.take_turn();
    }
    const double rate = ours.megapixels_per_second();
    const double yardstick_rate = yardstick.megapixels_per_second();
    return {row, {ours.mean_psnr(), rate / yardstick_rate}, rate, yardstick_rate};
}

bool misses_floor(const Result& result) {
    return result.row.targets && !result.score.reaches(result.row.targets->floor);
}

void print_table(const std::vector<Result>& results) {
    const auto text = [](Score score) { return fmt::format("{:.2f} at {:.3f}", score.psnr, score.speed); };
    fmt::print("{:<17}{:>17}{:>9}{:>9}{:>16}{:>16}\n", "Encoder", "dB at speed", "Mpix/s", "stb_dxt", "Floor", "Goal");
    for (const Result& result : results) {
        const auto& [row, score, rate, yardstick_rate] = result;
        fmt::print("{:<17}{:>17}{:>9.1f}{:>9.1f}", row.name(), text(score), rate, yardstick_rate);
        if (row.targets) {
            const auto [floor, goal] = *row.targets;
            const char* verdict = score.reaches(goal)    ? "goal met"
                                  : score.reaches(floor) ? "floor met"
                                                         : "FLOOR MISSED";
            fmt::print("{:>16}{:>16}  {}", text(floor), text(goal), verdict);
        }
        fmt::print("\n");
    }
}

void print_json(const std::vector<Result>& results) {
    const auto object = [](Score score) { return nlohmann::json{{"psnr", score.psnr}, {"speed", score.speed}}; };
    nlohmann::json report;
    for (const auto& [row, score, rate, yardstick_rate] : results) {
        nlohmann::json entry{{"name", row.name()},
                             {"group", row.group},
                             {"quality", row.quality_name},
                             {"measured", object(score)},
                             {"megapixels_per_second", rate},
                             {"stb_dxt_megapixels_per_second", yardstick_rate}};
        if (row.targets) {
            entry.update({{"floor", object(row.targets->floor)},
                          {"goal", object(row.targets->goal)},
                          {"floor_met", score.reaches(row.targets->floor)},
                          {"goal_met", score.reaches(row.targets->goal)}});
        }
        report["rows"].push_back(entry);
    }
    fmt::print("{}\n", report.dump(2));
}

int run(std::string_view filter, bool as_json) {
    std::vector<Row> rows = all_rows();
    std::erase_if(rows, [&](const Row& row) { return row.name().find(filter) == std::string::npos; });
    if (rows.empty()) throw std::runtime_error(fmt::format("no row's name contains '{}'", filter));
    if (!test::corpus_path("textures")) {
        std::puts(as_json ? R"({"skipped": "SMELT_CORPUS is not set"})" : "Encoders skipped: SMELT_CORPUS is not set");
        return 0;
    }

    const ThreadLimit one_thread(1);
    std::vector<Result> results;
    std::ranges::transform(rows, std::back_inserter(results), measure);
    as_json ? print_json(results) : print_table(results);
    return std::ranges::any_of(results, misses_floor) ? 1 : 0;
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

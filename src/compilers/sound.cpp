#include "compilers/sound.hpp"

#include "audio/build.hpp"
#include "engine/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace smelt::compilers {
namespace {

constexpr const char* source_digest =
#include "sound_digest.inc"
    ;

/// In the order of `audio::Container`.
const std::vector<std::string> containers{"ogg", "opus", "wav"};

/// Far more frames than any sound has, and few enough to be exact as a double.
constexpr double max_frame = 1e12;

std::vector<Option> sound_options() {
    constexpr std::int64_t zero = 0;
    return {
        {"container", "ogg", "The kind of file to write", containers},
        {.name = "sound_quality",
         .fallback = audio::Budget().quality,
         .help = "Trades size for fidelity in Vorbis and Opus, on oggenc's scale",
         .minimum = -1,
         .maximum = 10},
        {.name = "bit_rate",
         .fallback = zero,
         .help = "The average kbit/s of all channels together, in place of sound_quality; 0 for none",
         .minimum = 0,
         .maximum = 2048},
        {.name = "sample_rate",
         .fallback = zero,
         .help =
             "In hertz; 0 keeps the source's. Opus always plays at 48000, and takes this as a limit on its bandwidth",
         .minimum = 0,
         .maximum = audio::max_rate},
        {.name = "channel_count",
         .fallback = zero,
         .help = "Mixes to mono (1), stereo (2), 5.1 (6) and so on; 0 keeps the source's channels",
         .minimum = 0,
         .maximum = audio::max_standard_channels},
        {.name = "bit_depth",
         .fallback = zero,
         .help = "Of a WAV file's samples: 8, 16, 24, or 32 for floats; 0 keeps the source's",
         .minimum = 0,
         .maximum = audio::float_bits},
        {"normalize", false, "Whether to scale the sound so that its peak is at peak_db"},
        {.name = "peak_db",
         .fallback = -1.0,
         .help = "The level that normalize aims at, in decibels from full scale",
         .minimum = -96,
         .maximum = 0},
        {.name = "loop_points",
         .fallback = std::vector<double>{},
         .help = "Replaces the source's loop, in its frames: [START, END], or [START] to loop to the end",
         .minimum = 0,
         .maximum = max_frame},
        {"discard_loop", false, "Whether to leave out the loop"},
    };
}

Error bad_value(const Settings& settings, std::string_view key, const std::string& allowed) {
    return Error(fmt::format("{} can't be {}", key, to_string(settings.at(key))), "it takes " + allowed);
}

std::optional<audio::Loop> given_loop(const Settings& settings) {
    const std::vector<double>& points = settings.numbers("loop_points");
    if (points.empty()) return std::nullopt;
    const bool are_whole = std::ranges::all_of(points, [](double point) { return point == std::floor(point); });
    if (!are_whole || points.size() > 2 || (points.size() == 2 && points[1] <= points[0])) {
        throw bad_value(settings, "loop_points", "[START] or [START, END] in whole frames, with END after START");
    }
    return audio::Loop{static_cast<std::uint64_t>(points[0]),
                       points.size() == 2 ? static_cast<std::uint64_t>(points[1]) : audio::sound_end};
}

audio::Recipe sound_recipe(const Settings& settings) {
    const auto whole = [&](std::string_view key) { return static_cast<int>(settings.integer(key)); };
    const auto container = std::ranges::find(containers, settings.text("container")) - containers.begin();
    const audio::Recipe recipe{.container = static_cast<audio::Container>(container),
                               .budget = {settings.number("sound_quality"), whole("bit_rate")},
                               .rate = whole("sample_rate"),
                               .channels = whole("channel_count"),
                               .bits = whole("bit_depth"),
                               .peak_db = settings.flag("normalize") ? std::optional(settings.number("peak_db"))
                                                                     : std::nullopt,
                               .loop = given_loop(settings),
                               .discard_loop = settings.flag("discard_loop")};
    if (recipe.bits % 8 != 0) throw bad_value(settings, "bit_depth", "0, 8, 16, 24 or 32");
    if (recipe.rate > 0 && recipe.rate < audio::min_rate) {
        throw bad_value(settings, "sample_rate", fmt::format("0, or hertz from {}", audio::min_rate));
    }
    return recipe;
}

engine::NamePattern sound_name(const Settings& settings) {
    return engine::NamePattern::after_stem('.' + settings.text("container"));
}

void compile(engine::Context& context) {
    audio::BuiltSound built = audio::build_sound(context.take_source(), sound_recipe(context.settings()));
    for (std::string& warning : built.warnings) context.warn(std::move(warning));
    context.emit(sound_name(context.settings()), std::move(built.file));
}

engine::Cost estimate(const Settings& settings, std::uint64_t source_size, const ReadAt& source) {
    const audio::Estimate guess = audio::estimate_build(source, source_size, sound_recipe(settings));
    return {guess.seconds, guess.memory};
}

} // namespace

engine::Compiler sound_compiler() {
    return {.type = "sound",
            .summary = "Encodes a sound as Ogg Vorbis, Opus or PCM WAV, with its loop",
            .version = fmt::format("{} {}", source_digest, audio::library_versions()),
            .options = sound_options(),
            .compile = compile,
            .declare_products = [](const Settings& settings) { return std::vector{sound_name(settings)}; },
            .estimate = estimate};
}

} // namespace smelt::compilers

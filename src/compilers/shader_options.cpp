#include "compilers/shader_options.hpp"

#include "base/text.hpp"
#include "shader/permutations.hpp"

#include <algorithm>

namespace smelt::compilers {
namespace {

using namespace shader;
using Texts = std::vector<std::string>;

// Each list is in the order of its enumeration.
const Texts stages(stage_names.begin(), stage_names.end());
const Texts stages_in_full{"vertex", "fragment", "compute", "geometry", "tess_control", "tess_evaluation"};
const Texts languages{"glsl", "hlsl"};
const Texts targets{"spirv", "glsl", "essl", "hlsl", "msl"};
const Texts environments{"vulkan1.0", "vulkan1.1", "vulkan1.2", "vulkan1.3", "opengl"};
const Texts optimizations{"none", "size", "speed"};

/// The most that glslang can hold.
constexpr double highest_set = 62;

Option automatic(std::string name, std::string help, Texts choices, const Texts& more_choices = {}) {
    choices.insert(choices.begin(), "auto");
    choices.insert(choices.end(), more_choices.begin(), more_choices.end());
    return {std::move(name), "auto", std::move(help), std::move(choices)};
}

template <typename Enum>
std::optional<Enum> find_word(const Texts& words, std::string_view word) {
    const auto found = std::ranges::find(words, word);
    return found == words.end() ? std::nullopt : std::optional(static_cast<Enum>(found - words.begin()));
}

template <typename Enum>
std::optional<Enum> find_extension(const Texts& words, const std::string& extensions) {
    std::optional<Enum> last;
    for (const std::string_view extension : split(extensions, '.')) {
        if (const auto found = find_word<Enum>(words, extension)) last = found;
    }
    return last;
}

Stage choose_stage(const std::string& word, const std::function<std::string()>& extensions) {
    if (const auto stage = find_word<Stage>(stages, word)) return *stage;
    if (const auto stage = find_word<Stage>(stages_in_full, word)) return *stage;
    if (const auto stage = find_extension<Stage>(stages, extensions())) return *stage;
    throw Error("the file's name doesn't tell which stage this shader is for",
                "set `stage` to one of " + join(stages, ", "));
}

Language choose_language(const std::string& word, const std::function<std::string()>& extensions) {
    if (const auto language = find_word<Language>(languages, word)) return *language;
    const std::string known = extensions();
    return known.ends_with(".fx") ? Language::Hlsl
                                  : find_extension<Language>(languages, known).value_or(Language::Glsl);
}

} // namespace

std::vector<Option> shader_options() {
    return {
        automatic("stage", "The pipeline stage; auto reads it from the extension", stages, stages_in_full),
        automatic("language", "The source's language; auto is HLSL for .hlsl and .fx, else GLSL", languages),
        {"entry", "main", "The function to start at"},
        {"defines", Texts{}, "Macros, each NAME or NAME=VALUE"},
        {"permutations", Texts{}, "Macros to vary, each NAME or a list of values; every combination is a product"},
        {"include_folders", Texts{}, "Where else to look for includes, from the project's source folder"},
        {"target", "spirv", "What to make: SPIR-V, or source in another language", targets},
        {.name = "target_version",
         .fallback = 0.0,
         .help = "The version of the target's language, such as 330 or 5.1; 0 suits it to the source",
         .minimum = 0},
        {"environment", "vulkan1.0", "The API that will load the SPIR-V", environments},
        automatic("optimize", "What to optimise for; auto is speed for SPIR-V and none for source", optimizations),
        {"debug_info", false, "Keep the source and its line numbers in the SPIR-V"},
        {.name = "default_set",
         .fallback = std::int64_t{0},
         .help = "The descriptor set of resources that name none",
         .minimum = 0,
         .maximum = highest_set},
        {"reflect", false, "Also write the bindings, inputs and outputs as JSON beside each product"},
    };
}

Recipe shader_recipe(const Settings& settings, const std::function<std::string()>& extensions) {
    const Target target = find_word<Target>(targets, settings.text("target")).value_or(Target::Spirv);
    // A driver optimises source itself, and people read it.
    const Optimization usual = target == Target::Spirv ? Optimization::Speed : Optimization::None;
    return {.stage = choose_stage(settings.text("stage"), extensions),
            .language = choose_language(settings.text("language"), extensions),
            .entry = settings.text("entry"),
            .defines = parse_defines(settings.texts("defines")),
            .target = target,
            .target_version = settings.number("target_version"),
            .environment =
                find_word<Environment>(environments, settings.text("environment")).value_or(Environment::Vulkan10),
            .optimization = find_word<Optimization>(optimizations, settings.text("optimize")).value_or(usual),
            .debug_info = settings.flag("debug_info"),
            .default_set = static_cast<unsigned>(settings.integer("default_set"))};
}

} // namespace smelt::compilers

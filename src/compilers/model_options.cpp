#include "compilers/model_options.hpp"

#include "base/text.hpp"
#include "compilers/animation_options.hpp"
#include "model/mesh/mesh.hpp"
#include "model/mesh/options.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::compilers {
namespace {

void check_entries(std::span<const Settings> entries, const char* option, const char* first, const char* second) {
    for (const Settings& entry : entries) {
        if (entry.text(first).empty() || entry.text(second).empty()) {
            throw Error(fmt::format("each `{}` needs a `{}` and a `{}`", option, first, second));
        }
        if (entry.values.contains(option)) check_entries(entry.tables(option), option, first, second);
    }
}

void check_ranges(std::span<const Settings> levels) {
    double nearest = 0;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const double range = levels[level].number("range");
        if (range <= nearest && (range > 0 || level + 1 < levels.size())) {
            throw Error(fmt::format("lod {} needs a `range` above {}", level, nearest), "only the last may have none");
        }
        nearest = range;
    }
}

} // namespace

std::vector<Option> model_options() {
    using Tables = std::vector<Settings>;
    const std::vector<std::string> kinds(model_part_kinds.begin(), model_part_kinds.end());
    const std::vector<Option> replacement{{"name", ""}, {"file", ""}};
    std::vector<Option> options{
        {"container", "mesh", "Smelt's own products, or one standard GLB with everything in it", {"mesh", "glb"}},
        {.name = "scale",
         .fallback = 1.0,
         .help = "Multiplies every length, after the file's own unit",
         .minimum = 1e-9,
         .maximum = 1e9},
        {"parts", kinds, "Which kinds of product to make"},
        {.name = "lod",
         .fallback = Tables(),
         .help = "Levels of detail that are files of their own, the finest first, each drawn up to `range` metres",
         .keys = {{.name = "range", .fallback = 0.0, .minimum = 0, .maximum = 1e30}, {"file", ""}}},
        {"all_animated", false, "Makes every node a joint, so that a game or a clip can move it"},
        {"skeleton", "", "Another model, whose skeleton this one is bound to by its joints' names"},
        {"joint_prefix", "", "Goes before this model's names when they are looked up in `skeleton`"},
        {.name = "attach",
         .fallback = Tables(),
         .help = "Other models to join to this one under one skeleton",
         .keys = {{"to", ""}, {"file", ""}, {"node", ""}, {"prefix", ""}, {"attach", Tables()}}},
        {.name = "material",
         .fallback = Tables(),
         .help = "Material sources that replace the model's own, by name",
         .keys = replacement},
        {.name = "texture",
         .fallback = Tables(),
         .help = "Textures that replace the model's images, by name",
         .keys = replacement},
        {"texture_prefix", "", "Goes before the file name of every texture that the model refers to"}};
    std::ranges::move(model::mesh_options(), std::back_inserter(options));
    std::ranges::move(clip_options(), std::back_inserter(options));
    options.push_back(split_option());
    options.push_back(
        {"missing_joints",
         "auto",
         "For what clips move and `skeleton` lacks. `auto` is an error in a file of clips alone, or else a warning",
         {"auto", "error", "drop"}});
    return options;
}

bool wants_part(const Settings& settings, std::string_view kind) {
    const std::vector<std::string> kinds(model_part_kinds.begin(), model_part_kinds.end());
    bool wanted = false;
    for (const std::string& part : settings.texts("parts")) {
        if (std::ranges::count(kinds, fold_case(part)) == 0) throw unknown_name("part", part, kinds);
        wanted |= fold_case(part) == kind;
    }
    return wanted;
}

void check_model_settings(const Settings& settings) {
    wants_part(settings, "mesh");
    check_clip_settings(settings);
    check_ranges(settings.tables("lod"));
    check_entries(settings.tables("attach"), "attach", "file", "to");
    check_entries(settings.tables("material"), "material", "name", "file");
    check_entries(settings.tables("texture"), "texture", "name", "file");
    [[maybe_unused]] const model::MeshOptions checked(settings);
}

Settings settings_for(std::span<const Option> options, const Settings& all) {
    Settings some;
    for (const Option& option : options) some.values[option.name] = all.at(option.name);
    return some;
}

} // namespace smelt::compilers

#include "model/mesh/options.hpp"

#include "base/text.hpp"
#include "model/mesh/mesh.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::model {
namespace {

constexpr std::size_t most_generated_levels = 15;
/// Far enough for any world, and well within a float.
constexpr double longest_distance = 1e9;

Option whole(std::string name, std::int64_t fallback, double minimum, double maximum, std::string help) {
    return {std::move(name), fallback, std::move(help), {}, false, minimum, maximum};
}

Option bits(std::string name, const std::string& help) {
    return whole(std::move(name), automatic_bits, 0, float_bits, help + "; 32 for floats, 0 lets Smelt choose");
}

Option numbers(std::string name, double maximum, std::string help) {
    return {std::move(name), std::vector<double>(), std::move(help), {}, false, 0, maximum};
}

/// How many sets the words keep: "uv" keeps all, and "uv1" the first two.
std::size_t sets_kept(const std::vector<std::string>& words, const std::string& kind, std::size_t most) {
    if (std::ranges::count(words, kind) != 0) return most;
    while (most > 0 && std::ranges::count(words, kind + std::to_string(most - 1)) == 0) --most;
    return most;
}

std::vector<std::string> attribute_words(const Settings& settings) {
    std::vector<std::string> valid{"position", "normal", "tangent", "uv", "color"}, words;
    for (std::size_t set = 0; set < most_uv_sets; ++set) valid.push_back(fmt::format("uv{}", set));
    for (std::size_t set = 0; set < most_color_sets; ++set) valid.push_back(fmt::format("color{}", set));
    for (const std::string& word : settings.texts("attributes")) {
        words.push_back(fold_case(word));
        if (std::ranges::count(valid, words.back()) == 0) throw unknown_name("attribute", word, valid);
    }
    return words;
}

void check_levels(const MeshOptions& options) {
    const auto &ratios = options.lod_ratios, &errors = options.lod_errors, &ranges = options.lod_ranges;
    const std::size_t levels = options.generated_levels();
    if (levels > most_generated_levels) {
        throw Error(fmt::format("at most {} levels of detail can be generated", most_generated_levels));
    }
    if (!ratios.empty() && !errors.empty() && ratios.size() != errors.size()) {
        throw Error("lod_ratios and lod_errors differ in length", "give each level both, or leave one list out");
    }
    if (!std::ranges::is_sorted(ratios, std::greater())) throw Error("lod_ratios must descend");
    if (!std::ranges::is_sorted(errors)) throw Error("lod_errors must ascend");
    if (ranges.empty()) return;
    if (ranges.front() == 0 || std::ranges::adjacent_find(ranges, std::greater_equal()) != ranges.end()) {
        throw Error("lod_ranges must be above zero, and ascend");
    }
    if (ranges.size() != levels && ranges.size() != levels + 1) {
        throw Error(fmt::format("lod_ranges has {} for {} of detail", count_of(ranges.size(), "distance"),
                                count_of(levels + 1, "level")),
                    "give one for each, the finest included; the last may be left out");
    }
}

} // namespace

std::vector<Option> mesh_options() {
    using Texts = std::vector<std::string>;
    return {
        {"attributes", Texts{"normal", "tangent", "uv", "color"},
         R"(What vertices hold besides positions and weights; "uv0" keeps one set, "uv1" two, and so on)"},
        {"tangents",
         "auto",
         R"(Which subsets with UVs have tangents; "auto" is "all", or "normal_mapped" under mesh_compression)",
         {"auto", "all", "normal_mapped"}},
        {"remake_normals", false, "Whether to ignore the file's normals and tangents"},
        {"remake_tangents", false, "Whether to ignore the file's tangents"},
        {.name = "crease_angle",
         .fallback = 50.0,
         .help = "Where normals are made, faces that meet at more degrees than this keep a sharp edge",
         .minimum = 0,
         .maximum = 180},
        whole("max_weights", 4, 1, 8, "How many joints may move a vertex"),
        {"collision", Texts(), "Patterns for the names of meshes or nodes that are kept exact, and flagged"},
        {"merge_static", false, "Whether to bake nodes that move together into one mesh"},
        numbers("lod_ratios", 1, "For each generated level of detail, the share of triangles to keep"),
        numbers("lod_errors", longest_distance, "For each generated level, how many metres it may stray"),
        numbers("lod_ranges", longest_distance,
                "Out to how many metres each level is drawn, the finest first; by default, from their errors"),
        {"lod_keep_borders", true, "Whether generated levels keep every open edge, so that neighbours still meet"},
        bits("position_bits", "Of positions, across the largest mesh"),
        bits("normal_bits", "Of normals and tangents"),
        bits("uv_bits", "Of UVs, across the range that a material uses"),
        bits("color_bits", "Of vertex colours"),
        bits("weight_bits", "Of skin weights"),
        {"mesh_compression", false, "Whether to quantise geometry and pack it with meshoptimizer's codecs and zstd"},
        {"meshlets", false, "Whether to add meshlets, with bounds and cones for culling"},
        whole("meshlet_vertices", 64, 3, 255, "The most vertices in a meshlet"),
        whole("meshlet_triangles", 124, 4, 512, "The most triangles in a meshlet, rounded down to a multiple of 4"),
    };
}

MeshOptions::MeshOptions(const Settings& settings)
    : remake_normals(settings.flag("remake_normals")), remake_tangents(settings.flag("remake_tangents")),
      crease_angle(settings.number("crease_angle")), max_weights(settings.integer("max_weights")),
      collision(settings.texts("collision")), merge_static(settings.flag("merge_static")),
      lod_ratios(settings.numbers("lod_ratios")), lod_errors(settings.numbers("lod_errors")),
      lod_ranges(settings.numbers("lod_ranges")), lod_keep_borders(settings.flag("lod_keep_borders")),
      position_bits(settings.integer("position_bits")), normal_bits(settings.integer("normal_bits")),
      uv_bits(settings.integer("uv_bits")), color_bits(settings.integer("color_bits")),
      weight_bits(settings.integer("weight_bits")), compress(settings.flag("mesh_compression")),
      meshlets(settings.flag("meshlets")), meshlet_vertices(settings.integer("meshlet_vertices")),
      meshlet_triangles(settings.integer("meshlet_triangles") / 4 * 4) {
    const std::vector<std::string> words = attribute_words(settings);
    normals = std::ranges::count(words, "normal") != 0;
    tangents = std::ranges::count(words, "tangent") != 0;
    if (tangents && !normals) throw Error("attributes has 'tangent' without 'normal'", "list both or neither");
    uv_sets = sets_kept(words, "uv", most_uv_sets);
    color_sets = sets_kept(words, "color", most_color_sets);
    const std::string& where = settings.text("tangents");
    tangents_need_normal_map = where == "normal_mapped" || (where == "auto" && compress);
    check_levels(*this);
}

} // namespace smelt::model

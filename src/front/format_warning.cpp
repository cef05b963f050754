#include "front/format_warning.hpp"

#include "compilers/texture_options.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::front {
namespace {

bool is_vtf(const Settings& settings) {
    return settings.values.contains("vtf_version") && settings.text("container") == "vtf";
}

/// Those that are built in have no file.
bool is_somebodys(const project::Setting& setting) {
    return setting.unparsed || !setting.place.file.empty();
}

} // namespace

std::optional<Diagnostic> format_warning(const project::Resolved& resolved) try {
    const auto named = resolved.winners.find("format");
    if (!is_vtf(resolved.settings) || named == resolved.winners.end() || !is_somebodys(*named->second)) return {};
    const texture::Recipe recipe = compilers::texture_recipe(resolved.settings);
    const texture::FormatWish& wish = recipe.format;
    if (wish.kind != texture::FormatWish::Kind::Listed || wish.formats.size() > 1) return {};

    const texture::Format given =
        candidate_formats(wish, {.directions = recipe.processing.filtering.renormalize}, recipe.container).front();
    if (given == wish.formats.front()) return {};
    return Diagnostic{Severity::Warning, named->second->place,
                      fmt::format(R"(format = "{}" gives {} in a VTF {}, since Valve's games can't use it; )"
                                  R"(vtf_version = "7.6" keeps it, for Strata Source)",
                                  info(wish.formats.front()).name,
                                  given == texture::Format::Bc1 ? "DXT1 or DXT5" : "half floats",
                                  resolved.settings.text("vtf_version"))};
} catch (const Error&) {
    return {}; // The build says what is wrong with the settings.
}

void warn_of_formats(const project::Config& config, const project::ScanOptions& options,
                     project::Inventory& inventory) {
    engine::Recipes last;
    for (std::size_t asset = 0; asset < inventory.choices.size(); ++asset) {
        if (last == inventory.catalog.assets[asset].recipes) continue;
        last = inventory.catalog.assets[asset].recipes;
        for (std::size_t platform = 0; platform < last->size(); ++platform) {
            if (!is_vtf((*last)[platform].settings)) continue;
            const auto warning = format_warning(
                resolve(config, inventory.choice_for(asset), options.platforms[platform], options.overrides));
            if (warning && std::ranges::count(inventory.diagnostics, *warning) == 0) {
                inventory.diagnostics.push_back(*warning);
            }
        }
    }
}

} // namespace smelt::front

#include "project/lookup.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "engine/from_root.hpp"
#include "os/stamp.hpp"

#include <fmt/core.h>

namespace smelt::project {
namespace {

constexpr std::string_view anywhere = "**/";

/// How many folders, from the top, the two have in common.
std::size_t shared_depth(std::string_view folder, std::string_view name) {
    const auto ours = split(folder, '/'), theirs = split(folder_of(name), '/');
    return std::ranges::mismatch(ours, theirs).in1 - ours.begin();
}

/// Those in which `layer` won.
Settings settings_from(const Layer& layer, const Resolved& resolved) {
    Settings settings;
    for (const Setting& setting : layer) {
        const auto winner = resolved.winners.find(setting.key);
        if (winner != resolved.winners.end() && winner->second == &setting)
            settings.values[setting.key] = resolved.settings.at(setting.key);
    }
    return settings;
}

} // namespace

std::optional<engine::Asset> Lookup::make(const std::string& name) {
    auto variant = variants_.named(name);
    return variant || !script_ ? variant : script_->make_asset(name);
}

std::string Lookup::reference(const engine::Asset& from, std::size_t platform, std::string_view subject) {
    const auto wanted = engine::Wanted::from_subject(subject);
    if (const auto found = find(folder_of_source(from), wanted, platform))
        return std::string(as_text(serialize(*found)));
    throw Error(fmt::format("there is no {} '{}'", wanted.type, wanted.name), nearest(folder_of_source(from), wanted));
}

std::string Lookup::optional_reference(const engine::Asset& from, std::size_t platform, std::string_view subject) {
    const auto found = find(folder_of_source(from), engine::Wanted::from_subject(subject), platform);
    return found ? std::string(as_text(serialize(*found))) : "";
}

std::string Lookup::part_settings(const engine::Asset& from, std::size_t platform, std::string_view subject) const {
    const auto part = engine::Wanted::from_subject(subject);
    const auto file = inventory_.parts.find(fold_case(std::string(without_extension(from.base_name())) + part.name));
    Instructions given;
    if (file != inventory_.parts.end()) given = *file->second;
    given.compiler = engine::find_compiler(config_.compilers, part.type);
    if (given.preset.empty()) given.preset = part.preset;

    std::optional<Settings> settings;
    if (!given.ignore) settings.emplace();
    if (settings && given.compiler) {
        // A rule that names no type speaks of all that is in the file.
        const auto whole = index_.find_exactly(from.name);
        const Choice choice{.rule = whole ? inventory_.choice_for(*whole).rule : nullptr, .asset_file = &given};
        try {
            Resolved resolved = resolve(config_, choice, options_.platforms[platform], options_.overrides);
            settings =
                given.compiler->internal ? settings_from(given.settings, resolved) : std::move(resolved.settings);
        } catch (const Error& error) {
            const auto& [path, line] = error.diagnostic().place;
            throw Error(Place{engine::from_root(path), line}, error.what());
        }
    }
    return std::string(as_text(serialize(settings)));
}

std::string Lookup::assets_in_folder(const engine::Asset& from, std::size_t, std::string_view subject) const {
    const auto wanted = engine::Wanted::from_subject(subject);
    const std::string folder = fold_case(normal_path(
        wanted.name.starts_with('/') ? wanted.name.substr(1) : join_path(folder_of(from.name), wanted.name)));
    std::vector<std::string> names;
    for (const engine::Asset& asset : inventory_.catalog.assets) {
        if (!asset.requested && type_of(asset) == wanted.type && is_within(fold_case(asset.name), folder))
            names.push_back(asset.name);
    }
    std::ranges::sort(names);
    return std::string(as_text(serialize(names)));
}

std::optional<engine::Reference> Lookup::find(const std::string& folder, const engine::Wanted& wanted,
                                              std::size_t platform) {
    if (wanted.name.starts_with(anywhere)) {
        const auto position = find_anywhere(folder, wanted.name.substr(anywhere.size()));
        return position ? std::optional(refer_to(*position, wanted, platform)) : std::nullopt;
    }
    std::vector names{normal_path(join_path(folder, wanted.name))};
    if (!wanted.name.starts_with("./")) names.push_back(normal_path(wanted.name));
    for (const std::string& name : names) {
        if (const auto position = index_.find_if_any(name)) return refer_to(*position, wanted, platform);
    }
    for (const std::string& name : names) {
        const auto made = script_ ? script_->make_asset(name) : std::nullopt;
        if (made && !made->problem && os::stamp_of(made->source))
            return {{made->name, script_->product_for(name), made->source}};
    }
    return std::nullopt;
}

/// Of several, the one that shares the most folders with `folder`.
std::optional<std::size_t> Lookup::find_anywhere(const std::string& folder, std::string_view file_name) {
    const auto& assets = inventory_.catalog.assets;
    std::call_once(file_names_indexed_, [&] {
        for (std::size_t i = 0; i < assets.size(); ++i) {
            if (!assets[i].requested) by_folded_file_name_.emplace(fold_case(file_name_of(assets[i].name)), i);
        }
    });
    std::map<std::size_t, std::map<std::string, std::size_t>> by_depth;
    const auto [first, last] = by_folded_file_name_.equal_range(fold_case(file_name));
    for (auto entry = first; entry != last; ++entry) {
        const std::string& name = assets[entry->second].name;
        by_depth[shared_depth(folder, name)][name] = entry->second;
    }
    if (by_depth.empty()) return std::nullopt;
    const auto& closest = by_depth.rbegin()->second;
    if (closest.size() == 1) return closest.begin()->second;
    throw Error(fmt::format("it could be '{}' or '{}'", closest.begin()->first, std::next(closest.begin())->first));
}

engine::Reference Lookup::refer_to(std::size_t position, const engine::Wanted& wanted, std::size_t platform) {
    engine::Asset asset = inventory_.catalog.assets[position];
    const std::string& type = type_of(asset);
    if (type == "script") return {asset.name, script_->product_for(asset.name), asset.source};
    // What plugins, tools and copies give could be anything.
    const bool is_opaque = type == "copy" || type == "command" || compiler_for(config_.compilers, type).definition;
    if (type != wanted.type && !is_opaque)
        throw Error(fmt::format("'{}' is a {}, not a {}", asset.name, type, wanted.type));

    const std::string preset = wanted.preset.empty() ? "" : config_.preset_name(wanted.preset);
    if (!preset.empty() && variants_.is_needed(position, preset, platform)) asset = variants_.make(position, preset);
    const auto& declared = (*asset.recipes)[platform].declared_products;
    if (!declared.empty()) return {asset.name, declared.front().resolve(asset.base_name()), asset.source};
    if (!is_opaque) return {asset.name, asset.base_name(), asset.source};
    throw Error(fmt::format("the name of what '{}' makes isn't known until it is built", asset.name),
                "make it by a script's rule, or start a command's `outputs` with a token");
}

std::string Lookup::folder_of_source(const engine::Asset& asset) const {
    const std::string_view folder = folder_of(asset.source);
    if (!is_within(folder, config_.source)) return std::string(folder_of(asset.name));
    return std::string(trim(folder.substr(config_.source.size()), "/"));
}

const std::string& Lookup::type_of(const engine::Asset& asset) const {
    return config_.type_behind(asset.recipes->front().compiler)->type;
}

/// By file name, since a right name in the wrong folder is the likeliest mistake.
std::string Lookup::nearest(const std::string& folder, const engine::Wanted& wanted) const {
    std::map<std::string, std::string> by_file_name;
    for (const engine::Asset& asset : inventory_.catalog.assets) {
        if (asset.requested || type_of(asset) != wanted.type) continue;
        std::string& kept = by_file_name.try_emplace(std::string(file_name_of(asset.name)), asset.name).first->second;
        if (folder_of(asset.name) == folder) kept = asset.name;
    }
    std::vector<std::string> file_names;
    file_names.reserve(by_file_name.size());
    for (const auto& entry : by_file_name) file_names.push_back(entry.first);
    const std::string name = fold_case(file_name_of(normal_path(wanted.name)));
    // Naming the product for its source is the next likeliest.
    const auto same_stem = std::ranges::find(file_names, without_extension(name),
                                             [](const std::string& one) { return fold_case(without_extension(one)); });
    const std::string* guess = same_stem == file_names.end() ? nearest_word(name, file_names) : &*same_stem;
    return guess ? fmt::format("did you mean '{}'?", by_file_name[*guess]) : "";
}

} // namespace smelt::project

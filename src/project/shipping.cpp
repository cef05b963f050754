#include "project/shipping.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "project/dialect.hpp"
#include "project/instructions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace smelt::project {
namespace {

/// The name that the asset file of a model's part has, less ".asset".
std::string part_name_of(const std::string& product) {
    const std::string_view extension = extension_of(product);
    const bool is_texture = extension == ".dds" || extension == ".ktx2" || extension == ".vtf" || extension == ".png";
    return fold_case(is_texture ? std::string(without_extension(product)) + ".texture" : product);
}

} // namespace

std::span<const Option> shipping_options() {
    static const std::vector<Option> options{
        {"pack", "main", "The pack that `smelt pack` puts its products in"},
        {"export", true, "Whether it ships. An editor's own asset is built, and left out of every pack"}};
    return options;
}

void check_shipping_setting(const Setting& setting) {
    const Value value = accept_setting(*find_option(shipping_options(), setting.key), setting);
    const auto* name = std::get_if<std::string>(&value);
    const auto is_plain = [](unsigned char c) {
        return c >= 0x80 || std::isalnum(c) || c == '_' || c == '-' || c == ' ';
    };
    if (name && (name->empty() || !std::ranges::all_of(*name, is_plain)))
        throw Error(setting.place, fmt::format("'{}' can't name a pack", *name),
                    "use letters, digits, spaces, '-' and '_'");
}

const std::string& ShippingRules::type_of(std::size_t asset) const {
    const engine::Compiler& compiler = *inventory_.catalog.assets[asset].recipes->front().compiler;
    return compiler.shown_as.empty() ? config_.type_behind(&compiler)->type : compiler.shown_as;
}

Shipping ShippingRules::resolve_for(std::size_t asset, std::size_t platform, const AssetFile* part) const {
    const std::string& name = inventory_.catalog.assets[asset].name;
    Choice choice = inventory_.choice_for(asset);
    // A variant goes where its texture does.
    if (const auto original = choice.compiler() ? std::nullopt : index_.find_exactly(name.substr(0, name.rfind('#'))))
        choice = inventory_.choice_for(*original);

    // Weakest first. A folder's settings beat the rules of the folders above it, but not its own.
    std::vector<const Layer*> layers;
    for (std::string_view folder = name; !folder.empty() && !inventory_.folder_settings.empty();) {
        const auto found = inventory_.folder_settings.find(folder = folder_of(folder));
        if (found != inventory_.folder_settings.end()) layers.insert(layers.begin(), found->second);
    }
    if (choice.rule) {
        const std::string& rule_file = choice.rule->place.file;
        const auto is_below_rule = [&](const Layer* layer) {
            return layer->front().place.file != rule_file && is_within(layer->front().place.file, folder_of(rule_file));
        };
        layers.insert(std::ranges::find_if(layers, is_below_rule), &choice.rule->settings);
    }
    if (const Instructions* giver = choice.compiler() ? choice.preset_giver() : nullptr)
        layers.insert(layers.begin(), &config_.presets.at(giver->preset).settings);
    if (choice.asset_file) layers.push_back(&choice.asset_file->settings);
    if (part) layers.push_back(&part->settings);
    layers.push_back(&options_.overrides);

    // A plugin's option of the same name is the plugin's.
    std::vector<Option> own(shipping_options().begin(), shipping_options().end());
    const Settings defaults = complete_settings(own);
    if (choice.compiler())
        std::erase_if(own, [&](const Option& one) { return find_option(choice.compiler()->options, one.name); });
    Resolved resolved = resolve_layers(config_, own, layers, options_.platforms[platform]);
    resolved.settings.values.insert(defaults.values.begin(), defaults.values.end());
    const auto winner = resolved.winners.find("export");
    return {fold_case(resolved.settings.text("pack")), resolved.settings.flag("export"),
            winner == resolved.winners.end() ? Place() : winner->second->place};
}

Shipping ShippingRules::of_asset(std::size_t asset, std::size_t platform) const {
    if (auto foreign = inventory_.dialect ? inventory_.dialect->shipping_of({asset, platform}) : std::nullopt)
        return std::move(*foreign);
    Shipping shipping = resolve_for(asset, platform, nullptr);
    if (const Instructions* file = inventory_.choice_for(asset).asset_file)
        shipping.id = static_cast<const AssetFile*>(file)->id;
    return shipping;
}

std::vector<Shipping> ShippingRules::of_products(std::size_t asset, std::size_t platform,
                                                 std::span<const engine::Product> products) const {
    Shipping whole = of_asset(asset, platform);
    const std::string id = std::exchange(whole.id, {});
    std::vector<Shipping> all(products.size(), whole);
    for (std::size_t i = 0; i < products.size() && type_of(asset) == "model"; ++i) {
        const auto part = inventory_.parts.find(part_name_of(products[i].name));
        if (part == inventory_.parts.end()) continue;
        all[i] = resolve_for(asset, platform, part->second);
        all[i].id = part->second->id;
    }
    // A model's own asset file is its mesh's or, with none, its first clip's.
    for (const std::string_view wanted : {".mesh", ".anim", ""}) {
        for (std::size_t i = 0; i < products.size(); ++i) {
            if (!products[i].name.ends_with(wanted) || !all[i].id.empty()) continue;
            all[i].id = id;
            return all;
        }
    }
    return all;
}

} // namespace smelt::project

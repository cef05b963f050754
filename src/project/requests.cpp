#include "project/requests.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "engine/references.hpp"
#include "os/stamp.hpp"
#include "project/instructions.hpp"
#include "project/variants.hpp"

#include <fmt/core.h>

namespace smelt::project {
namespace {

Settings resolve_stage(const Config& config, const Layer& overrides, const engine::Compiler& compiler,
                       const Settings& given, const std::string& platform) {
    TomlNode table;
    table.children.push_back({"type", {}, TomlNode::Kind::Single, compiler.type});
    for (const auto& [key, value] : given.values) table.children.push_back({key, {}, TomlNode::Kind::Single, value});
    const Instructions stage = read_stage(config, table);
    return resolve(config, {.asset_file = &stage}, platform, overrides).settings;
}

/// Finds and makes the assets that others name.
class Lookup {
public:
    Lookup(const Inventory& inventory, const Config& config, const ScanOptions& options, const script::Script* script)
        : catalog_(inventory.catalog), config_(config), script_(script), index_(inventory.catalog),
          variants_(inventory, config, options, index_) {}

    std::optional<engine::Asset> make(const std::string& name) {
        auto variant = variants_.named(name);
        return variant || !script_ ? variant : script_->make_asset(name);
    }

    std::string answer(const engine::Asset& from, std::size_t platform, std::string_view subject) {
        const engine::Asset found = find(from, engine::Wanted::from_subject(subject));
        const auto& declared = (*found.recipes)[platform].declared_products;
        const std::string product = declared.empty() ? found.base_name() : declared.front().resolve(found.base_name());
        return std::string(as_text(serialize(engine::Reference{found.name, product})));
    }

private:
    engine::Asset find(const engine::Asset& from, const engine::Wanted& wanted) {
        const std::array names{normal_path(join_path(folder_of(from.name), wanted.name)), normal_path(wanted.name)};
        for (const std::string& name : names) {
            const auto position = index_.find_if_any(name);
            if (!position) continue;
            refuse_other_type(catalog_.assets[*position], wanted.type);
            if (wanted.preset.empty()) return catalog_.assets[*position];
            return variants_.for_use(*position, config_.preset_name(wanted.preset))
                .value_or(catalog_.assets[*position]);
        }
        for (const std::string& name : names) {
            auto made = script_ ? script_->make_asset(name) : std::nullopt;
            if (made && !made->problem && os::stamp_of(made->source)) return std::move(*made);
        }
        throw Error(fmt::format("there is no {} '{}'", wanted.type, wanted.name), nearest(names.front(), wanted.type));
    }

    /// What scripts, tools, plugins and copies give could be anything.
    void refuse_other_type(const engine::Asset& asset, const std::string& type) const {
        const engine::Compiler& compiler = *config_.type_behind(asset.recipes->front().compiler);
        if (compiler.type == type || compiler.definition || compiler.type == "copy" || compiler.type == "command")
            return;
        throw Error(fmt::format("'{}' is a {}, not a {}", asset.name, compiler.type, type));
    }

    /// By file name first, since a right name in the wrong folder is the likeliest mistake.
    std::string nearest(const std::string& name, const std::string& type) const {
        std::map<std::string, std::string> by_file_name;
        for (const engine::Asset& asset : catalog_.assets) {
            if (asset.requested || config_.type_behind(asset.recipes->front().compiler)->type != type) continue;
            std::string& kept =
                by_file_name.try_emplace(std::string(file_name_of(asset.name)), asset.name).first->second;
            if (folder_of(asset.name) == folder_of(name)) kept = asset.name;
        }
        std::vector<std::string> file_names;
        for (const auto& entry : by_file_name) file_names.push_back(entry.first);
        const std::string* guess = nearest_word(file_name_of(name), file_names);
        return guess ? fmt::format("did you mean '{}'?", by_file_name[*guess]) : "";
    }

    const engine::Catalog& catalog_;
    const Config& config_;
    const script::Script* script_;
    engine::AssetIndex index_;
    Variants variants_;
};

} // namespace

void serve_requests(Inventory& inventory, const Config& config, const ScanOptions& options, script::Script* script) {
    engine::Catalog& catalog = inventory.catalog;
    if (script) {
        script->prepare({options.platforms, config.compilers,
                         std::bind_front(resolve_stage, std::cref(config), std::cref(options.overrides))});
        catalog.answerers = script->answerers();
    }
    const auto lookup = std::make_shared<Lookup>(inventory, config, options, script);
    catalog.make_asset = std::bind_front(&Lookup::make, lookup);
    catalog.answerers.emplace(engine::topic::reference, std::bind_front(&Lookup::answer, lookup));
    catalog.answerers.emplace(engine::topic::source_folder, [&config](auto&&...) { return config.source; });
}

} // namespace smelt::project

#include "project/requests.hpp"

#include "engine/references.hpp"
#include "project/instructions.hpp"
#include "project/lookup.hpp"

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

} // namespace

void serve_script(engine::Catalog& catalog, const Config& config, const ScanOptions& options, script::Script& script) {
    script.prepare({options.platforms, config.compilers,
                    std::bind_front(resolve_stage, std::cref(config), std::cref(options.overrides))});
    catalog.answerers = script.answerers();
}

void serve_requests(Inventory& inventory, const Config& config, const ScanOptions& options, script::Script* script) {
    engine::Catalog& catalog = inventory.catalog;
    if (script) serve_script(catalog, config, options, *script);
    const auto lookup = std::make_shared<Lookup>(inventory, config, options, script);
    catalog.make_asset = std::bind_front(&Lookup::make, lookup);
    catalog.answerers.emplace(engine::topic::reference, std::bind_front(&Lookup::reference, lookup));
    catalog.answerers.emplace(engine::topic::optional_reference, std::bind_front(&Lookup::optional_reference, lookup));
    catalog.answerers.emplace(engine::topic::part_settings, std::bind_front(&Lookup::part_settings, lookup));
    catalog.answerers.emplace(engine::topic::assets_in_folder, std::bind_front(&Lookup::assets_in_folder, lookup));
    catalog.answerers.emplace(engine::topic::source_folder, [&config](auto&&...) { return config.source; });
}

} // namespace smelt::project

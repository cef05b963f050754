#include "fixture.hpp"

#include "base/text.hpp"
#include "compilers/built_in.hpp"
#include "os/folders.hpp"
#include "project/instructions.hpp"

#include <algorithm>

namespace smelt::test {

void ProjectTest::touch(std::initializer_list<std::string> names) const {
    for (const std::string& name : names) write(name, "");
}

const project::Config& ProjectTest::config() {
    project::Config& loaded = config_.emplace(project::built_in_config(compilers::built_in()));
    loaded.root = root.path();
    read_project_file(loaded, project::read_toml(root.path(), os::find_file(root.path(), "smelt.toml").value()));
    return loaded;
}

const project::Inventory& ProjectTest::scan() {
    const project::Config& loaded = config();
    project::ScanOptions options{.overrides = project::read_overrides(loaded, assignments)};
    options.platforms = {"pc"};
    for (const auto& platform : loaded.platforms) {
        if (platform.first != "pc") options.platforms.push_back(platform.first);
    }
    return inventory_ = project::scan(loaded, options);
}

std::vector<std::string> ProjectTest::names() {
    std::vector<std::string> found;
    for (const engine::Asset& one : scan().catalog.assets) found.push_back(one.name);
    std::ranges::sort(found);
    return found;
}

const engine::Asset& ProjectTest::asset(const std::string& name) {
    const engine::Catalog& catalog = scan().catalog;
    return catalog.assets[engine::AssetIndex(catalog).find(name)];
}

std::string ProjectTest::type_of(const std::string& name) {
    return asset(name).recipes->front().compiler->type;
}

std::string ProjectTest::preset_of(const std::string& name) {
    const std::size_t position = engine::AssetIndex(scan().catalog).find(name);
    const project::Instructions* giver = inventory_.choices[position].preset_giver();
    return giver ? giver->preset : "";
}

std::string ProjectTest::product_of(const std::string& name) {
    const engine::Asset& found = asset(name);
    return found.recipes->front().declared_products.at(0).resolve(found.base_name());
}

std::string ProjectTest::setting(const std::string& name, const std::string& key, const std::string& platform) {
    const engine::Recipes recipes = asset(name).recipes;
    const auto& platforms = inventory_.catalog.platforms;
    const engine::Recipe& recipe = recipes->at(std::ranges::find(platforms, platform) - platforms.begin());
    return std::string(trim(to_string(recipe.settings.at(key)), "\""));
}

std::string ProjectTest::mistake() {
    try {
        scan();
        return "";
    } catch (const Error& error) {
        return to_string(error.diagnostic().place) + ": " + error.what();
    }
}

std::vector<std::string> ProjectTest::warnings() {
    std::vector<std::string> lines;
    for (const Diagnostic& one : scan().diagnostics) lines.push_back(to_string(one.place) + ": " + one.message);
    return lines;
}

} // namespace smelt::test

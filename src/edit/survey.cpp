#include "edit/survey.hpp"

#include "base/paths.hpp"
#include "os/folders.hpp"

#include <algorithm>

namespace smelt::edit {
namespace {

void list_files(const std::string& folder, const std::string& output, std::vector<std::string>& files) {
    for (const os::FolderEntry& entry : os::list_folder(folder)) {
        const std::string path = join_path(folder, entry.name);
        if (!entry.is_folder || entry.is_link) {
            files.push_back(path);
        } else if (path != output && !entry.name.starts_with('.')) {
            list_files(path, output, files);
        }
    }
}

void note_uses(User& user, const engine::Record& record, const engine::Catalog& catalog,
               const engine::AssetIndex& index) {
    user.was_built = true;
    for (const engine::Input& input : record.inputs) {
        if (input.kind != engine::Input::Kind::File || !input.digest) continue;
        if (const auto file = os::find_file("", input.name)) user.files.insert(*file);
    }
    for (const std::string& name : record.requirements) {
        auto used = index.find_if_any(name);
        if (!used) used = index.find_if_any(name.substr(0, name.rfind('#'))); // A variant's original.
        if (used) user.required_sources.insert(catalog.assets[*used].source);
    }
}

} // namespace

Survey::Survey(const project::Config& config, const project::Inventory& inventory, engine::Workspace& workspace) {
    list_files(config.source, config.output, files);
    const engine::Catalog& catalog = inventory.catalog;
    const engine::AssetIndex index(catalog);
    const std::vector<std::string> platforms = workspace.state().platforms();
    engine::Record record;
    for (const engine::Asset& asset : catalog.assets) {
        User user{&asset, inventory.choice_for(users.size()),
                  config.type_behind(asset.recipes->front().compiler)->type};
        for (const std::string& platform : platforms) {
            if (workspace.state().table(platform).find(asset.name, record)) note_uses(user, record, catalog, index);
        }
        users.push_back(std::move(user));
    }
}

const User* Survey::made_from(const std::string& source) const {
    const auto found = std::ranges::find(users, source, &User::source);
    return found == users.end() ? nullptr : &*found;
}

} // namespace smelt::edit

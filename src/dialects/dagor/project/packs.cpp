#include "dialects/dagor/project/packs.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

namespace smelt::dagor {
namespace {

struct Kind {
    const char* key;
    const char* prefix_key;
    const char* default_key;
    const char* suffix;
};

constexpr Kind textures{"ddsxTexPack", "ddsxTexPackPrefix", "defaultDdsxTexPack", ".dxp.bin"};
constexpr Kind resources{"gameResPack", "gameResPackPrefix", "defaultGameResPack", ".grp"};

std::string path_from_base(const Folder& folder) {
    return join_path(folder.parent ? path_from_base(*folder.parent) : "", file_name_of(folder.path));
}

std::string expand(const blk::Parameter& value, const Folder& stating, const Folder& own) {
    std::string word = fold_case(value.text());
    if (!word.starts_with('*')) return word;
    if (word == "*name") return std::string(file_name_of(stating.path));
    if (word == "*name_src") return std::string(file_name_of(own.path));
    if (word == "*path") return path_from_base(stating);
    if (word == "*path_src") return path_from_base(own);
    const std::vector<std::string> known{"*name", "*name_src", "*path", "*path_src", "*parent"};
    throw unknown_name("pack", value.text(), known).at(value.place);
}

bool asks_parent(const blk::Parameter* value) {
    return value && fold_case(value->text()) == "*parent";
}

std::string name_of_pack(const Application& application, const Description& asset, const Kind& kind) {
    const blk::Parameter* const unstated = application.exporting.block("folderDefaults").find(kind.key);
    const auto value_in = [&](const Folder& folder) {
        const blk::Parameter* stated = folder.exporting.find(kind.key);
        return stated ? stated : unstated;
    };
    const blk::Parameter* const own = asset.parameters->find(kind.key);
    const bool is_literal = own && !own->text().starts_with('*');

    // The first prefix on the way to the folder that decides holds, even for an asset's own choice.
    const Folder* folder = asset.folder;
    const blk::Parameter* value = own && !is_literal ? own : value_in(*folder);
    std::string prefix = folder->exporting.text(kind.prefix_key);
    while (asks_parent(value) && folder->parent) {
        folder = folder->parent;
        value = value_in(*folder);
        if (prefix.empty()) prefix = folder->exporting.text(kind.prefix_key);
    }
    if (is_literal) value = own;
    if (!value || asks_parent(value)) return application.exporting.text(kind.default_key, "main");

    const std::string name = expand(*value, *folder, *asset.folder);
    return name.empty() || name.starts_with('/') ? name : prefix + name;
}

std::string package_of(const Description& asset) {
    const blk::Parameter* package = asset.parameters->find("package");
    for (const Folder* folder = asset.folder; folder && !package; folder = folder->parent)
        package = folder->exporting.find("package");
    return !package || package->text() == "*" ? "" : package->text();
}

} // namespace

std::string pack_of(const Application& application, const Description& asset) {
    const Kind& kind = asset.is("tex") ? textures : resources;
    std::string name = fold_case(trim(normal_path(name_of_pack(application, asset, kind)), "/"));
    if (name.empty()) return name;

    const std::string stripped = fold_case(normal_path(application.exporting.text("stripPrefix"))) + '/';
    if (name.starts_with(stripped)) name.erase(0, stripped.size());
    if (!name.ends_with(kind.suffix)) name += kind.suffix;
    name = normal_path(join_path(fold_case(package_of(asset)), name));
    if (!stays_inside(name)) throw Error(fmt::format("the pack '{}' would lie outside the folder of packs", name));
    return name;
}

} // namespace smelt::dagor

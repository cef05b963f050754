#include "pack/folder.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"
#include "os/folders.hpp"
#include "pack/texture_writer.hpp"

#include <fmt/core.h>

namespace smelt::pack {
namespace {

constexpr std::string_view own_extension = ".pack", dagor_extension = ".dxp.bin", patch_mark = ".patch";

bool is_for_textures(std::string_view pack) {
    return pack.ends_with(dagor_extension);
}

std::string_view stem_of(std::string_view file_name) {
    return file_name.substr(0,
                            file_name.size() - (is_for_textures(file_name) ? dagor_extension : own_extension).size());
}

void add_packs(PackFolder& folder, const std::string& below, bool with_subfolders) {
    for (const os::FolderEntry& entry : os::list_folder(join_path(folder.path, below))) {
        const std::string name = join_path(below, entry.name);
        if (entry.is_folder) {
            if (with_subfolders && !entry.is_link) add_packs(folder, name, true);
        } else if (is_pack_file_name(name) && !stem_of(name).ends_with(patch_mark)) {
            folder.packs[is_for_textures(name) ? name : std::string(stem_of(name))] = join_path(folder.path, name);
        }
    }
}

std::string path_in(const std::string& folder, const std::string& file_name) {
    if (!stays_inside(file_name)) throw Error(fmt::format("the pack '{}' would land outside '{}'", file_name, folder));
    return join_path(folder, file_name);
}

} // namespace

std::string pack_file_name(const std::string& pack) {
    return is_for_textures(pack) ? pack : pack + std::string(own_extension);
}

std::string patch_file_name(const std::string& pack) {
    std::string name = pack_file_name(pack);
    return name.insert(stem_of(name).size(), patch_mark);
}

bool is_pack_file_name(std::string_view file_name) {
    return file_name.ends_with(own_extension) || file_name.ends_with(dagor_extension);
}

PackFolder list_packs(const std::string& folder, bool with_subfolders) {
    PackFolder found{folder};
    add_packs(found, "", with_subfolders);
    return found;
}

Written write_pack_in(const std::string& folder, const std::string& pack, std::span<const Item> items) {
    return (is_for_textures(pack) ? write_texture_pack : write_pack)(path_in(folder, pack_file_name(pack)), items);
}

Written write_patch_in(const std::string& folder, const std::string& pack, std::span<const Item> items,
                       const PackFolder& old) {
    const auto base = old.packs.find(pack);
    return (is_for_textures(pack) ? write_texture_patch : write_patch)(path_in(folder, patch_file_name(pack)), items,
                                                                       base == old.packs.end() ? "" : base->second,
                                                                       path_in(folder, pack_file_name(pack)));
}

} // namespace smelt::pack

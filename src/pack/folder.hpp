#pragma once

// The files of one platform's packs. A pack whose name ends in ".dxp.bin" is Dagor's kind, and that is its file's name;
// any other has ".pack" added. A name may lead into subfolders.

#include "pack/writer.hpp"

#include <map>

namespace smelt::pack {

std::string pack_file_name(const std::string& pack);

/// With ".patch" before the extension.
std::string patch_file_name(const std::string& pack);

/// Whether that may be a pack or a patch of either kind.
bool is_pack_file_name(std::string_view file_name);

/// The whole packs in a folder.
struct PackFolder {
    std::string path;
    /// Their files by their names.
    std::map<std::string, std::string> packs;
};

PackFolder list_packs(const std::string& folder, bool with_subfolders);

/// Writes the kind that the name asks for. Throws Error if that would lead outside the folder.
Written write_pack_in(const std::string& folder, const std::string& pack, std::span<const Item> items);

/// Against the pack of that name in `old`, or against none.
Written write_patch_in(const std::string& folder, const std::string& pack, std::span<const Item> items,
                       const PackFolder& old);

} // namespace smelt::pack

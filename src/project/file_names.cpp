#include "project/file_names.hpp"

#include "project/config.hpp"
#include "project/level_files.hpp"
#include "script/script.hpp"

#include <algorithm>

namespace smelt::project {

bool ends_with_any_case(std::string_view text, std::string_view suffix) {
    const auto same = [](char wanted, char c) { return wanted == (c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); };
    return text.size() >= suffix.size() && std::equal(suffix.rbegin(), suffix.rend(), text.rbegin(), same);
}

bool is_named(std::string_view file_name, std::string_view name) {
    return file_name.size() == name.size() && ends_with_any_case(file_name, name);
}

bool is_passed_over(std::string_view file_name) {
    static constexpr std::array<std::string_view, 13> endings{
        "~",     ".tmp",    ".temp",   ".bak",        ".swp",         ".swo",        ".swx",
        ".part", ".blend1", ".blend2", ".crdownload", "___jb_tmp___", "___jb_old___"};
    static constexpr std::array<std::string_view, 5> names{"thumbs.db", "desktop.ini", "__macosx", project_file_name,
                                                           script::script_file_name};
    return file_name.starts_with('.') || file_name.starts_with('~') ||
           (file_name.starts_with('#') && file_name.ends_with('#')) ||
           std::ranges::any_of(endings, [&](auto ending) { return ends_with_any_case(file_name, ending); }) ||
           std::ranges::any_of(names, [&](auto name) { return is_named(file_name, name); });
}

bool serves_a_model(std::string_view name, std::span<const os::FolderEntry> neighbours) {
    const char* model = ends_with_any_case(name, ".bin")   ? ".gltf"
                        : ends_with_any_case(name, ".mtl") ? ".obj"
                                                           : nullptr;
    return model && std::ranges::binary_search(neighbours, std::string(without_extension(file_name_of(name))) + model,
                                               {}, &os::FolderEntry::name);
}

std::string model_stem(std::string_view file_name) {
    return fold_case(without_level(file_name));
}

} // namespace smelt::project

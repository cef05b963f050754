#include "dialects/source/project/mods.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/text/words.hpp"

namespace smelt::source {
namespace {

/// Empty for a file alone.
std::string_view first_folder(std::string_view name) {
    return name.find('/') == name.npos ? "" : name.substr(0, name.find('/'));
}

} // namespace

std::string_view mod_of(std::string_view name) {
    const std::string_view folder = first_folder(name);
    return is_among(fold_case(folder), "materialsrc materials modelsrc models") ? "" : folder;
}

std::string_view within_mod(std::string_view name) {
    return mod_of(name).empty() ? name : name.substr(mod_of(name).size() + 1);
}

bool is_in_materialsrc(std::string_view name) {
    return fold_case(first_folder(within_mod(name))) == "materialsrc";
}

std::string usual_game_file(std::string_view name, std::string_view extension) {
    std::string_view path = within_mod(name);
    if (is_in_materialsrc(name) || fold_case(first_folder(path)) == "materials") path.remove_prefix(path.find('/') + 1);
    return join_path("materials", without_extension(path)).append(extension);
}

} // namespace smelt::source

#pragma once

// Where things are in content/<mod>/ and game/<mod>/. Names start at one of those two top folders.

#include <string>

namespace smelt::source {

/// Its first folder. Empty in a project whose content folder is a mod's own, with materialsrc/ right inside.
std::string_view mod_of(std::string_view name);

/// The rest.
std::string_view within_mod(std::string_view name);

bool is_in_materialsrc(std::string_view name);

/// "mod/materialsrc/a/b.png" and "mod/a/b.png" give "materials/a/b", to which `extension` is added.
std::string usual_game_file(std::string_view name, std::string_view extension);

} // namespace smelt::source

#pragma once

#include <set>
#include <string>

namespace smelt::source {

/// The text of a .gitignore whose section of Smelt's matches exactly these paths, which start at its folder. Every
/// other byte stays, and the section's lines end as the file's do.
std::string with_ignored(std::string_view text, const std::set<std::string>& paths);

/// Does that to the root's .gitignore, or to the output folder's own if that lies outside the root. `products` start at
/// the output folder.
void ignore_products(const std::string& output_folder, const std::set<std::string>& products);

} // namespace smelt::source

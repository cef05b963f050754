#pragma once

// A team may come with game files that other tools made, where Smelt's products go. Smelt writes over no file that
// isn't its own, so it has to adopt those first.

#include "dialects/source/project/listing.hpp"
#include "engine/workspace.hpp"

namespace smelt::source {

/// The files that exist where an asset's products would go and that it doesn't own, from the output folder.
std::vector<std::string> foreign_products(engine::Workspace& workspace, const Entry& entry);

/// Makes them the asset's own, if `always` or if their times show that Mod Companion made them. They stay until the
/// asset has been converted, and a copy of each is kept in the state folder.
void adopt_products(engine::Workspace& workspace, const Entry& entry, bool always);

} // namespace smelt::source

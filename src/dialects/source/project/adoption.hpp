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

/// Whether an asset, by its name, may still make a product.
using StillMakes = std::function<bool(std::string_view asset, const std::string& product)>;

/// Gives up the products that a build would remove but somebody has changed: a file made by hand, perhaps, which came
/// in the commit that deleted the source.
void disown_changed_products(engine::Workspace& workspace, const StillMakes& still_makes);

} // namespace smelt::source

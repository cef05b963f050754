#pragma once

// From what was built to what ships.

#include "engine/workspace.hpp"
#include "pack/item.hpp"
#include "project/shipping.hpp"

namespace smelt::pack {

struct Manifest {
    /// By the pack's name; sorted.
    std::map<std::string, std::vector<Item>> packs;
    /// For what ships and needs something that doesn't.
    std::vector<Diagnostic> errors;
};

/// Of one platform, after a build of everything.
Manifest make_manifest(const engine::Catalog& catalog, const project::ShippingRules& rules,
                       engine::Workspace& workspace, std::size_t platform);

} // namespace smelt::pack

#pragma once

#include "project/scan.hpp"
#include "script/script.hpp"

namespace smelt::project {

/// Readies the script's rules, and lets the catalog answer what they ask.
void serve_script(engine::Catalog& catalog, const Config& config, const ScanOptions& options, script::Script& script);

/// Lets the catalog make assets on request, by the script's rules or as variants, and answer compilers' questions
/// about the project. It then points into every argument. `script` may be null.
void serve_requests(Inventory& inventory, const Config& config, const ScanOptions& options, script::Script* script);

} // namespace smelt::project

#pragma once

// JSON Schemas (draft 7) of the TOML files, for editors. They judge keys and values, and leave to the build whatever
// depends on other files or tables, such as whether a preset exists.

#include "front/json.hpp"
#include "project/config.hpp"

namespace smelt::cli {

/// Of smelt.toml.
front::Json project_schema(const project::Config& config);

/// Of .smelt.toml.
front::Json folder_schema(const project::Config& config);

/// Of NAME.asset.
front::Json asset_schema(const project::Config& config);

} // namespace smelt::cli

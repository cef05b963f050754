#pragma once

#include "project/dialect.hpp"
#include "project/extensions.hpp"

namespace smelt::front {

project::Extensions load_extensions(const std::string& cache_folder, bool read_only);

/// What smelt.toml and the script say, and what a dialect's own files add to it.
project::Config load_config(const project::Extensions& extensions);

/// Null for a project of Smelt's own kind. The result points into the arguments.
std::shared_ptr<project::Dialect> open_dialect(const project::Config& config, const project::ScanOptions& options,
                                               script::Script* script);

} // namespace smelt::front

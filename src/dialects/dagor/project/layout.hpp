#pragma once

#include "project/dialect.hpp"

namespace smelt::script {
class Script;
}

namespace smelt::dagor {

/// These read the application.blk in the working folder, and throw Error for a mistake in it.
std::string source_folder();
void set_folders(project::Config& config);

/// The result points into the arguments. The script, if there is one, may compile further classes.
std::shared_ptr<project::Dialect> open_project(const project::Config& config, const project::ScanOptions& options,
                                               script::Script* script);

} // namespace smelt::dagor

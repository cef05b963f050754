#pragma once

#include "compilers/model_contents.hpp"
#include "engine/catalog.hpp"
#include "engine/executor.hpp"
#include "project/config.hpp"

namespace smelt::edit {

/// What a source holds and needs.
struct Inspection {
    /// Empty unless it is a model, or an importer makes one of it.
    compilers::ModelContents model;
    /// The files that reading it takes, as it names them from its folder.
    std::vector<std::string> needed_files;
    std::vector<Diagnostic> warnings;
};

/// Reads a source in a worker, since importers may crash, and writes nothing. Only models, shaders and plugins' types
/// are read; others need no other file. Throws Error if it is broken.
Inspection inspect(const project::Config& config, engine::Executor& executor, const engine::Recipe& recipe,
                   const std::string& path, const std::string& confined_to = {});

} // namespace smelt::edit

#pragma once

#include "cli/commands.hpp"
#include "front/project.hpp"

namespace smelt::cli {

/// Makes the project's root the working folder, and returns the one that it left. Throws Error outside a project.
std::string enter_project();

/// The project around the working folder, as the command line has it. Its root becomes the working folder, so that
/// every path in a message is relative to it.
class OpenProject : public Project {
public:
    enum class Access { Read, Write };

    /// Throws Error for bad usage or a mistake in a project file.
    OpenProject(Invocation& invocation, Access access);

    using Project::select;

    /// What all the command line's paths select.
    engine::Selection select() const;

    std::string locate(const std::string& path) const { return Project::locate(path, started_in); }

    engine::BuildOptions build_options(engine::Selection selection) const;

    Invocation& invocation;
};

} // namespace smelt::cli

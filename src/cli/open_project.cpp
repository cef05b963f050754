#include "cli/open_project.hpp"

#include "engine/roster.hpp"
#include "front/waiting.hpp"
#include "os/folders.hpp"

namespace smelt::cli {
namespace {

Opening opening_for(Invocation& invocation, OpenProject::Access access) {
    const auto say_why = [&] { invocation.console.say(front::waiting_for_lock); };
    const auto set_status = [&](Opening::Stage stage, const project::Config&) {
        invocation.status_on_error = stage == Opening::Stage::Scanning ? exit_usage : exit_failed;
    };
    return {.started_in = enter_project(),
            .platforms = invocation.arguments.platforms,
            .assignments = invocation.arguments.assignments,
            .read_only = access == OpenProject::Access::Read,
            .before_waiting = say_why,
            .on_stage = set_status};
}

} // namespace

std::string enter_project() {
    std::string folder = os::working_folder();
    const auto root = project::find_root(folder);
    if (!root) {
        throw Error("there is no smelt.toml, smelt.lua or application.blk here or in any folder above",
                    "`smelt init` starts a project");
    }
    os::set_working_folder(*root);
    return folder;
}

OpenProject::OpenProject(Invocation& from, Access access) : Project(opening_for(from, access)), invocation(from) {
    invocation.status_on_error = exit_usage;
}

engine::Selection OpenProject::select() const {
    if (!invocation.arguments.paths.empty()) engine::recall_requested(workspace, catalog());
    std::vector<engine::Selection> parts;
    parts.reserve(invocation.arguments.paths.size());
    for (const std::string& path : invocation.arguments.paths) parts.push_back(select(path));
    return unite(std::move(parts));
}

engine::BuildOptions OpenProject::build_options(engine::Selection selection) const {
    engine::BuildOptions options = Project::build_options(invocation.jobs());
    options.selection = std::move(selection);
    options.force = invocation.arguments.force;
    options.warnings_are_errors = invocation.arguments.werror;
    return options;
}

} // namespace smelt::cli

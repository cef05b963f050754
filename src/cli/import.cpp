#include "edit/import.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "edit/relative_path.hpp"
#include "front/import.hpp"
#include "front/waiting.hpp"
#include "os/editing.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

using edit::ImportPlan;

edit::ImportRequest read_request(const OpenProject& project) {
    const Arguments& arguments = project.invocation.arguments;
    const std::string file = normal_path(join_path(project.started_in, arguments.input));
    if (!os::stamp_of(file)) throw Error(fmt::format("there is no file '{}'", arguments.input));

    // A file that is among the sources already stays where it is.
    const std::string sources = os::real_path(project.config.source);
    const std::string real = os::real_path(arguments.output.empty() ? std::string(folder_of(file))
                                                                    : join_path(project.started_in, arguments.output));
    const std::string folder = real == sources            ? ""
                               : is_within(real, sources) ? edit::relative_path(sources, real)
                                                          : normal_path(arguments.output);
    if (!folder.empty() && !stays_inside(folder)) {
        throw Error(fmt::format("'{}' isn't inside '{}'", arguments.output, project.config.source));
    }
    return {file, os::find_folder(project.config.source, folder).value_or(folder), edit::read_kinds(arguments.kinds)};
}

bool may_overwrite(const ImportPlan::File& file, const std::string& policy) {
    if (policy != "ask") return policy == "overwrite";
    for (;;) {
        const auto answer = os::ask_user(printable(file.to) + " exists, and differs. Overwrite it? [y/n] ");
        if (!answer) {
            throw Error(Place{file.to}, "nothing was imported, because this file exists and differs",
                        "pass --on-clash overwrite or --on-clash skip");
        }
        const std::string word = fold_case(trim(*answer));
        if (word == "y" || word == "yes" || word == "n" || word == "no") return word.starts_with('y');
    }
}

void print(const Json& json) {
    std::vector<std::vector<std::string>> rows;
    for (const Json& asset : json["assets"]) rows.push_back({asset["type"], asset["name"]});
    for (const Json& file : json["files"])
        rows.push_back(
            {"file", fmt::format("{} ({})", file["path"].get<std::string>(), file["state"].get<std::string>())});
    print_table(rows);
    std::fflush(stdout);
}

} // namespace

int run_import(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    // The first phase leaves no trace, not even a lock.
    const OpenProject project(invocation, OpenProject::Access::Read);
    const edit::ImportRequest request = read_request(project);
    const std::string dialect =
        arguments.dialect.empty() ? project.config.dialect : project::dialect_name(arguments.dialect);
    invocation.status_on_error = exit_failed;
    Import import(project, request, dialect);
    ImportPlan& plan = import.plan();
    for (const Diagnostic& warning : plan.warnings) invocation.console.report(warning);

    if (dialect != project.config.dialect) {
        invocation.console.say(fmt::format(
            "For `smelt build` to take these files as they are meant, smelt.toml needs dialect = \"{}\".", dialect));
    }

    std::vector<std::string> skipped, written;
    if (!arguments.dry_run) {
        const std::string& policy = arguments.on_clash.empty() ? project.config.importing.on_clash : arguments.on_clash;
        skipped = settle_clashes(plan, [&](const ImportPlan::File& file) { return may_overwrite(file, policy); });
        const auto lock = engine::Workspace::for_writing({}, [&] { invocation.console.say(front::waiting_for_lock); });
        const edit::Transaction changes = import.changes();
        changes.commit(project.config.importing.checkout);
        for (const auto& write : changes.writes) written.push_back(write.first);
    }
    Json json = to_json(plan);
    json.update({{"written", written}, {"skipped", skipped}});
    arguments.json ? print_json(json) : print(json);
    for (const std::string& file : skipped) invocation.console.say(printable("Skipped " + file));
    invocation.console.say(arguments.dry_run
                               ? "Dry run: nothing was written"
                               : fmt::format("Imported {}; wrote {}", count_of(plan.assets.size(), "asset"),
                                             count_of(written.size(), "file")));
    return exit_success;
}

} // namespace smelt::cli

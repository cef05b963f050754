#include "edit/import.hpp"

#include "base/paths.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "compilers/model_options.hpp"
#include "edit/relative_path.hpp"
#include "os/editing.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

using edit::ImportPlan;
using State = ImportPlan::File::State;

std::vector<std::string> read_kinds(std::span<const std::string> given) {
    const std::vector<std::string> valid(compilers::model_part_kinds.begin(), compilers::model_part_kinds.end());
    std::vector<std::string> kinds;
    for (const std::string& list : given) {
        for (const auto word : split(list, ',')) {
            const std::string kind = fold_case(trim(word));
            if (std::ranges::count(valid, kind) == 0) throw unknown_name("type", kind, valid);
            if (std::ranges::count(kinds, kind) == 0) kinds.push_back(kind);
        }
    }
    return kinds;
}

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
    return {file, os::find_folder(project.config.source, folder).value_or(folder), read_kinds(arguments.kinds)};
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

/// Returns the files that stay as they are. If a vital one does, the rest of the plan doesn't apply.
std::vector<std::string> settle_clashes(ImportPlan& plan, const std::string& policy) {
    std::vector<std::string> skipped;
    for (const ImportPlan::File& file : plan.files) {
        if (file.state != State::Clashes || may_overwrite(file, policy)) continue;
        skipped.push_back(file.to);
        if (!file.is_vital) continue;
        plan = {};
        break;
    }
    std::erase_if(plan.files, [&](const auto& file) { return std::ranges::count(skipped, file.to) > 0; });
    return skipped;
}

Json describe(const ImportPlan& plan) {
    constexpr std::array states{"new", "same", "clashes"};
    Json json{{"assets", Json::array()}, {"files", Json::array()}};
    for (const ImportPlan::Asset& asset : plan.assets) {
        json["assets"].push_back({{"name", asset.name}, {"type", asset.kind}, {"asset_file", asset.asset_file}});
    }
    for (const ImportPlan::File& file : plan.files) {
        json["files"].push_back({{"path", file.to}, {"state", states.at(static_cast<std::size_t>(file.state))}});
    }
    return json;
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
    invocation.status_on_error = exit_failed;
    ImportPlan plan =
        plan_import(project.config, project.inventory, *project.build_options({}).make_executor(), request);
    for (const Diagnostic& warning : plan.warnings) invocation.console.report(warning);

    std::vector<std::string> skipped, written;
    if (!arguments.dry_run) {
        skipped =
            settle_clashes(plan, arguments.on_clash.empty() ? project.config.importing.on_clash : arguments.on_clash);
        const auto lock = engine::Workspace::for_writing({});
        const edit::Transaction changes = changes_for(plan);
        changes.commit(project.config.importing.checkout);
        for (const auto& write : changes.writes) written.push_back(write.first);
    }
    Json json = describe(plan);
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

#include "edit/move.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

/// From the root. Each word is a path from the working folder or, failing that, from the source folder.
std::pair<std::string, std::string> read_paths(const OpenProject& project) {
    const std::string &source = project.config.source, &given_from = project.invocation.arguments.paths.at(0),
                      &given_to = project.invocation.arguments.paths.at(1);
    const auto among_sources = [&](const std::string& given) {
        const std::string located = project.locate(given);
        std::string path = is_within(located, source) ? located : normal_path(join_path(source, given));
        if (!is_within(path, source)) throw Error(fmt::format("'{}' isn't inside '{}'", given, source));
        return path;
    };
    const std::string named = among_sources(given_from);
    const auto from = os::find_file("", named) ? os::find_file("", named) : os::find_folder("", named);
    if (!from || *from == source) throw Error(fmt::format("there is no source '{}'", given_from));

    std::string to = among_sources(given_to);
    if (fold_case(to) == fold_case(*from)) {
        to = join_path(folder_of(*from), file_name_of(normal_path(given_to))); // Only the letter case changes.
    } else if (os::is_folder(to) || given_to.ends_with('/')) {
        to = join_path(to, file_name_of(*from));
    }
    if (is_within(to, *from)) throw Error(fmt::format("'{}' can't move onto or into itself", given_from));
    if (!os::is_folder(*from) && fold_case(extension_of(to)) != fold_case(extension_of(*from))) {
        throw Error(fmt::format("'{}' would change its extension", given_to), "end a new folder's name with '/'");
    }
    return {*from, to};
}

edit::MovePlan move_sources(Invocation& invocation) {
    const bool dry_run = invocation.arguments.dry_run;
    const OpenProject project(invocation, dry_run ? OpenProject::Access::Read : OpenProject::Access::Write);
    const auto [from, to] = read_paths(project);
    invocation.status_on_error = exit_failed;
    edit::MovePlan plan = edit::plan_move(project.config, project.inventory, project.workspace,
                                          *project.build_options({}).make_executor(), from, to);
    if (dry_run) return plan;
    plan.changes.commit(project.config.importing.checkout);
    for (const auto& move : plan.changes.moves)
        os::remove_empty_folders(std::string(folder_of(move.first)), project.config.source);
    return plan;
}

/// Materials hold their textures' names, so those that moved or were mended have new products. Putting these in the
/// cache, with those of mended models and shaders, leaves the next build nothing to compile.
void relink(Invocation& invocation, const edit::Transaction& changes) {
    engine::Selection affected;
    for (const auto& write : changes.writes) {
        const std::string& path = write.first;
        affected.sources.emplace_back(fold_case(extension_of(path)) == ".asset" ? without_extension(path) : path);
    }
    for (const auto& move : changes.moves) {
        if (fold_case(extension_of(move.second)) == ".material") affected.sources.push_back(move.second);
    }
    if (affected.is_everything()) return;
    OpenProject project(invocation, OpenProject::Access::Write);
    engine::BuildOptions options = project.build_options(std::move(affected));
    options.publishes = false;
    engine::build(project.workspace, project.catalog(), options);
}

} // namespace

int run_move(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const auto [changes, warnings] = move_sources(invocation);
    if (!arguments.dry_run) relink(invocation, changes);

    Json json{{"moved", Json::array()}, {"written", Json::array()}};
    for (const auto& [from, to] : changes.moves) {
        json["moved"].push_back({{"from", from}, {"to", to}});
        invocation.console.say(
            printable(fmt::format("{} {} to {}", arguments.dry_run ? "would move" : "moved", from, to)));
    }
    for (const auto& write : changes.writes) {
        json["written"].push_back(write.first);
        invocation.console.say(printable((arguments.dry_run ? "would write " : "wrote ") + write.first));
    }
    for (const Diagnostic& warning : warnings) invocation.console.report(warning);
    if (arguments.json) print_json(json);
    return exit_success;
}

} // namespace smelt::cli

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "cli/progress.hpp"
#include "os/interrupt.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

using engine::Status;

/// What shells report for a process that a signal ended, less the signal's number.
constexpr int exit_by_signal = 128;

void summarize_unmatched(Console& console, std::span<const std::string> files) {
    if (files.empty()) return;
    std::map<std::string, std::size_t> by_extension;
    for (const std::string& file : files) ++by_extension[fold_case(extension_of(file))];
    std::vector<std::pair<std::string, std::size_t>> counts(by_extension.begin(), by_extension.end());
    std::ranges::stable_sort(counts, std::greater(), [](const auto& entry) { return entry.second; });

    std::vector<std::string> parts;
    parts.reserve(counts.size());
    for (const auto& [extension, count] : counts) {
        parts.push_back(fmt::format("{} {}", count, extension.empty() ? "with no extension" : extension));
    }
    console.say(console.paint(fmt::format("No rule matches {}: {}. `smelt status --unmatched` lists them.",
                                          count_of(files.size(), "file"), join(parts, ", ")),
                              Color::Faint));
}

void summarize(Console& console, const engine::Report& report, bool dry_run, double seconds) {
    std::vector<std::string> parts;
    const auto add = [&](std::size_t count, const char* word, Color color) {
        parts.push_back(console.paint(fmt::format("{} {}", count, word), count > 0 ? color : Color::Faint));
    };
    add(report.count(Status::Built), "built", Color::Green);
    add(report.count(Status::Cached), "cached", Color::Cyan);
    add(report.count(Status::Fresh), "fresh", Color::Plain);
    add(report.count(Status::Failed), "failed", Color::Red);
    add(report.removed.size(), "removed", Color::Plain);
    const char* prefix = report.interrupted ? "Interrupted: " : dry_run ? "Dry run: " : "";
    console.say(fmt::format("{}{} in {}", prefix, join(parts, ", "), describe_duration(seconds)));
}

engine::Report build_in_view(OpenProject& project, engine::BuildOptions options) {
    const Arguments& arguments = project.invocation.arguments;
    ProgressView view(project.invocation.console,
                      {arguments.verbose, arguments.dry_run, project.catalog().platforms.size() > 1});
    options.on_start = std::bind_front(&ProgressView::start, &view);
    options.on_asset = std::bind_front(&ProgressView::add, &view);
    return engine::build(project.workspace, project.catalog(), options);
}

} // namespace

int run_build(Invocation& invocation) {
    const auto start = std::chrono::steady_clock::now();
    const Arguments& arguments = invocation.arguments;
    Console& console = invocation.console;
    OpenProject project(invocation, arguments.dry_run ? OpenProject::Access::Read : OpenProject::Access::Write);
    engine::BuildOptions options = project.build_options(project.select());
    invocation.status_on_error = exit_failed;

    const os::InterruptTrap trap;
    engine::Report report = build_in_view(project, std::move(options));

    bool failed = report.count(Status::Failed) > 0;
    std::ranges::copy(project.inventory.diagnostics, std::back_inserter(report.diagnostics));
    for (Diagnostic& diagnostic : report.diagnostics) {
        if (arguments.werror) diagnostic.severity = Severity::Error;
        failed |= diagnostic.severity == Severity::Error;
        console.report(diagnostic);
    }
    if (arguments.verbose || arguments.dry_run) {
        for (const std::string& product : report.removed) {
            console.say(console.paint((arguments.dry_run ? "would remove " : "removed ") + product));
        }
    }
    if (arguments.paths.empty()) summarize_unmatched(console, project.inventory.unmatched);
    summarize(console, report, arguments.dry_run,
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (arguments.json) print_json(to_json(report));
    if (report.interrupted) return exit_by_signal + os::interrupt_signal();
    return failed ? exit_failed : exit_success;
}

int run_clean(Invocation& invocation) {
    OpenProject project(invocation, OpenProject::Access::Write);
    const engine::Selection selection = project.select();
    invocation.status_on_error = exit_failed;

    const bool everywhere = invocation.arguments.platforms.empty();
    const auto platforms = everywhere ? project.workspace.state().platforms() : project.catalog().platforms;
    const auto removed = engine::clean(project.workspace, platforms, selection);
    if (invocation.arguments.verbose) {
        for (const std::string& product : removed) invocation.console.say(printable("removed " + product));
    }
    invocation.console.say("Removed " + count_of(removed.size(), "product"));
    if (invocation.arguments.json) print_json({{"removed", removed.size()}});
    return exit_success;
}

} // namespace smelt::cli

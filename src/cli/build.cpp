#include "cli/build.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/ask_agent.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "cli/progress.hpp"
#include "cli/trace.hpp"
#include "front/notify.hpp"
#include "front/uses.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

using engine::Status;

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
    console.say(console.paint(fmt::format("No asset is made from {}: {}. `smelt status --unmatched` lists them.",
                                          count_of(files.size(), "file"), join(parts, ", ")),
                              Color::Faint));
}

engine::Report build_in_view(OpenProject& project, engine::BuildOptions options) {
    const Arguments& arguments = project.invocation.arguments;
    ProgressView view(project.invocation.console,
                      {arguments.verbose, arguments.dry_run, project.catalog().platforms.size() > 1});
    options.on_start = std::bind_front(&ProgressView::start, &view);
    options.on_asset = std::bind_front(&ProgressView::add, &view);
    return project.build(std::move(options));
}

/// Shows what belongs to no asset. Returns whether the build failed.
bool report_the_rest(Invocation& invocation, engine::Report& report, std::span<const std::string> unmatched) {
    const Arguments& arguments = invocation.arguments;
    Console& console = invocation.console;
    bool failed = report.count(Status::Failed) > 0;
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
    if (arguments.paths.empty()) summarize_unmatched(console, unmatched);
    return failed;
}

void notify_all(const OpenProject& project, std::span<const os::Address> listeners, const engine::Report& report) {
    if (listeners.empty()) return;
    const std::vector<std::string> names = names_to_announce(project.catalog(), report);
    for (const os::Address& listener : listeners) {
        std::string outcome = fmt::format("told {} of {}", to_string(listener), count_of(names.size(), "change"));
        try {
            notify(listener, names);
        } catch (const Error& error) {
            outcome = error.what(); // Most of the time, the game just isn't running.
        }
        if (project.invocation.arguments.verbose) project.invocation.console.say(printable(outcome));
    }
}

/// Returns the exit status, unless the build is left to this process.
std::optional<int> build_through_agent(Invocation& invocation) {
    const auto start = std::chrono::steady_clock::now();
    const Arguments& arguments = invocation.arguments;
    if (arguments.force || arguments.dry_run || arguments.werror || !arguments.trace.empty()) return std::nullopt;
    auto answer = ask_agent(invocation, agent::Command::Kind::Build);
    if (!answer) return std::nullopt;

    engine::Report report{.assets = std::move(answer->assets),
                          .silently_fresh = answer->silently_fresh,
                          .removed = std::move(answer->removed),
                          .diagnostics = std::move(answer->diagnostics)};
    ProgressView view(invocation.console, {arguments.verbose, false, answer->terms.platforms.size() > 1});
    for (std::size_t i = 0; i < report.assets.size(); ++i) view.add(report.assets[i], {i + 1, report.assets.size()});
    const bool failed = report_the_rest(invocation, report, answer->unmatched);
    summarize(invocation.console, report, false,
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (arguments.json) print_json(to_json(report));
    return failed ? exit_failed : exit_success;
}

} // namespace

void summarize(Console& console, const engine::Report& report, bool dry_run, double seconds) {
    std::vector<std::string> parts;
    const auto add = [&](std::size_t count, const char* word, Color color) {
        parts.push_back(console.paint(fmt::format("{} {}", count, word), count > 0 ? color : Color::Faint));
    };
    const auto add_share = [&](std::size_t count, const char* where) {
        if (count > 0) parts.back() += fmt::format(" ({} {})", count, where);
    };
    add(report.count(Status::Built), "built", Color::Green);
    add_share(report.count(Status::Built, &engine::AssetReport::from_farm), "on the farm");
    add(report.count(Status::Cached), "cached", Color::Cyan);
    add_share(report.count(Status::Cached, &engine::AssetReport::from_team_cache), "from the team cache");
    add(report.count(Status::Fresh), "fresh", Color::Plain);
    add(report.count(Status::Failed), "failed", Color::Red);
    add(report.removed.size(), "removed", Color::Plain);
    const char* prefix = report.interrupted ? "Interrupted: " : dry_run ? "Dry run: " : "";
    console.say(fmt::format("{}{} in {}", prefix, join(parts, ", "), describe_duration(seconds)));
}

Built build_and_report(OpenProject& project, bool force, std::chrono::steady_clock::time_point start) {
    Invocation& invocation = project.invocation;
    const std::vector<os::Address> listeners = listeners_of(project);
    engine::BuildOptions options = project.build_options(with_embedders(project, project.select()));
    options.force = force;
    Trace trace(start);
    if (!invocation.arguments.trace.empty()) {
        trace.add({"scan", project.config.source, start});
        options.on_span = std::bind_front(&Trace::add, &trace);
    }
    invocation.status_on_error = exit_failed;

    Built built{build_in_view(project, std::move(options))};
    std::ranges::move(project.remarks(), std::back_inserter(built.report.diagnostics));
    built.failed = report_the_rest(invocation, built.report, project.unmatched());
    if (!invocation.arguments.dry_run) notify_all(project, listeners, built.report);
    summarize(invocation.console, built.report, invocation.arguments.dry_run,
              std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (!invocation.arguments.trace.empty()) trace.write(join_path(project.started_in, invocation.arguments.trace));
    return built;
}

Json finish_remote_work(const OpenProject& project, engine::Report& report) {
    const auto if_wanted = [&] { return project.invocation.arguments.json ? to_json(report) : Json::object(); };
    if (!project.remote) return if_wanted();
    Console& console = project.invocation.console;
    project.remote->finish_uploads([&](std::size_t left) {
        console.say(
            fmt::format("The products are in place. Still uploading {}; Ctrl-C skips that.", count_of(left, "result")));
    });
    // Even with --werror, a server's state fails no build.
    for (Diagnostic& warning : project.remote->take_warnings())
        console.report(report.diagnostics.emplace_back(std::move(warning)));

    const remote::Traffic traffic = project.remote->traffic();
    if (project.invocation.arguments.verbose) {
        console.say(fmt::format("Downloaded {} and uploaded {}; {} on the farm",
                                describe_size(traffic.downloaded_bytes), describe_size(traffic.uploaded_bytes),
                                count_of(traffic.executions, "run")));
    }
    Json json = if_wanted();
    json["remote"] = {{"cached", report.count(Status::Cached, &engine::AssetReport::from_team_cache)},
                      {"built", report.count(Status::Built, &engine::AssetReport::from_farm)},
                      {"executions", traffic.executions},
                      {"downloaded_bytes", traffic.downloaded_bytes},
                      {"uploaded_bytes", traffic.uploaded_bytes}};
    return json;
}

Pass build_pass(Invocation& invocation, bool force) {
    const auto start = std::chrono::steady_clock::now();
    const Arguments& arguments = invocation.arguments;
    const std::int64_t started_ns = os::file_clock_ns();
    OpenProject project(invocation, arguments.dry_run ? OpenProject::Access::Read : OpenProject::Access::Write);
    const os::InterruptTrap trap;
    auto [report, failed] = build_and_report(project, force, start);
    const Json json = finish_remote_work(project, report);
    Pass pass{failed ? exit_failed : exit_success};
    const bool may_go_on = !arguments.dry_run && !arguments.once;
    if (may_go_on && project.script && project.script->declarations().run_again)
        pass.interests = interests_of(project, started_ns);
    if (arguments.json) print_json(json);
    const bool interrupted = report.interrupted || (pass.interests && os::interrupt_signal() != 0);
    return interrupted ? Pass{exit_by_signal + os::interrupt_signal()} : std::move(pass);
}

int run_build(Invocation& invocation) {
    if (const auto status = build_through_agent(invocation)) return *status;
    const std::string started_in = os::working_folder();
    const std::int64_t started_ns = os::file_clock_ns();
    Pass pass = build_pass(invocation, invocation.arguments.force);
    return pass.interests ? run_again(invocation, std::move(pass), started_in, started_ns) : pass.status;
}

int run_clean(Invocation& invocation) {
    OpenProject project(invocation, OpenProject::Access::Write);
    const engine::Selection selection = project.select();
    invocation.status_on_error = exit_failed;

    const bool everywhere = invocation.arguments.platforms.empty() || project.catalog().without_platform_folder;
    std::vector<std::string> folders = project.workspace.state().platforms();
    if (!everywhere) folders.resize(project.catalog().platforms.size());
    for (std::size_t i = 0; !everywhere && i < folders.size(); ++i) folders[i] = project.catalog().folder(i);
    const auto removed = engine::clean(project.workspace, folders, selection);
    engine::Report aftermath;
    if (project.dialect()) project.dialect()->after_build(project.workspace, project.catalog(), aftermath);
    for (const Diagnostic& diagnostic : aftermath.diagnostics) invocation.console.report(diagnostic);
    if (invocation.arguments.verbose) {
        for (const std::string& product : removed) invocation.console.say(printable("removed " + product));
    }
    invocation.console.say("Removed " + count_of(removed.size(), "product"));
    if (invocation.arguments.json) print_json({{"removed", removed.size()}});
    return exit_success;
}

} // namespace smelt::cli

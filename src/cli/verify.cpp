#include "base/text.hpp"
#include "cli/build.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "os/interrupt.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <random>

namespace smelt::cli {
namespace {

constexpr std::size_t usual_sample = 50;

/// At random, and from each recipe in turn, so that a rare compiler or tool isn't lost among thousands of textures.
engine::Selection choose(const OpenProject& project, std::size_t count) {
    const engine::Selection given = project.select();
    std::map<std::string, std::vector<std::string>> by_kind;
    for (const engine::Asset& asset : project.catalog().assets) {
        if (!given.includes(asset.name, asset.source) || (asset.on_demand && given.is_everything() && !asset.requested))
            continue;
        const engine::Recipe& recipe = asset.recipes->front();
        const bool is_projects_own = recipe.compiler->definition || recipe.compiler->type == "command";
        by_kind[is_projects_own ? recipe.digest.hex() : recipe.compiler->type].push_back(asset.name);
    }
    std::mt19937 random{std::random_device()()};
    for (auto& kind : by_kind) std::ranges::shuffle(kind.second, random);

    engine::Selection sample;
    while (!by_kind.empty() && sample.names.size() < count) {
        for (auto kind = by_kind.begin(); kind != by_kind.end() && sample.names.size() < count;) {
            sample.names.push_back(std::move(kind->second.back()));
            kind->second.pop_back();
            kind = kind->second.empty() ? by_kind.erase(kind) : std::next(kind);
        }
    }
    // A list of every name would be slow to match.
    return by_kind.empty() ? given : sample;
}

Diagnostic describe(const engine::Verified& verified) {
    const std::string culprit = verified.programs.empty()
                                    ? fmt::format("the {} compiler", verified.compiler)
                                    : fmt::format("the tool '{}'", join(verified.programs, "' or '"));
    const std::string products = join(verified.differences, "', '");
    return {
        Severity::Error,
        {verified.asset},
        verified.was_cached
            ? fmt::format(
                  "{} isn't deterministic, or reads what Smelt can't see: '{}' for {} differs from the cache's; `smelt build --force` replaces that",
                  culprit, products, verified.platform)
            : fmt::format("{} isn't deterministic: '{}' for {} differs between two runs", culprit, products,
                          verified.platform)};
}

} // namespace

int run_verify(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    OpenProject project(invocation, OpenProject::Access::Write);
    const std::size_t unless_given = arguments.all || !arguments.paths.empty() ? SIZE_MAX : usual_sample;
    engine::BuildOptions options = project.build_options(choose(project, arguments.sample.value_or(unless_given)));
    invocation.status_on_error = exit_failed;

    std::mutex mutex;
    std::size_t actions = 0;
    std::set<std::string> assets;
    std::vector<engine::Verified> differing;
    options.force = true;
    options.publishes = false;
    options.remote.cache = project.remote ? project.remote->begin_build().cache : nullptr;
    options.on_verified = [&](engine::Verified verified) {
        const std::lock_guard lock(mutex);
        ++actions;
        assets.insert(verified.asset);
        if (!verified.differences.empty()) differing.push_back(std::move(verified));
    };
    const os::InterruptTrap trap;
    const engine::Report report = engine::build(project.workspace, project.catalog(), options);

    Json json{{"assets", assets.size()},
              {"actions", actions},
              {"failed", report.count(engine::Status::Failed)},
              {"differences", Json::array()}};
    for (const engine::AssetReport& asset : report.assets) {
        for (const Diagnostic& diagnostic : asset.diagnostics) {
            if (diagnostic.severity == Severity::Error) invocation.console.report(diagnostic);
        }
    }
    std::ranges::sort(differing, {},
                      [](const engine::Verified& one) { return std::tie(one.asset, one.platform, one.differences); });
    for (const engine::Verified& one : differing) {
        invocation.console.report(describe(one));
        json["differences"].push_back({{"name", one.asset},
                                       {"platform", one.platform},
                                       {"compiler", one.compiler},
                                       {"tools", one.programs},
                                       {"products", one.differences},
                                       {"against", one.was_cached ? "cache" : "second run"}});
    }
    if (project.remote) {
        for (const Diagnostic& warning : project.remote->take_warnings()) invocation.console.report(warning);
    }
    invocation.console.say(fmt::format("Verified {} of {}: {} differed, {} failed", count_of(actions, "action"),
                                       count_of(assets.size(), "asset"), differing.size(),
                                       report.count(engine::Status::Failed)));
    if (arguments.json) print_json(json);
    if (report.interrupted) return exit_by_signal + os::interrupt_signal();
    return differing.empty() && report.count(engine::Status::Failed) == 0 ? exit_success : exit_failed;
}

} // namespace smelt::cli

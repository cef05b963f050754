#include "front/project.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/worker_executor.hpp"
#include "front/dialects.hpp"
#include "front/format_warning.hpp"
#include "front/types.hpp"
#include "os/folders.hpp"
#include "os/memory.hpp"
#include "os/process.hpp"
#include "project/instructions.hpp"
#include "project/requests.hpp"
#include "project/roots.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>

namespace smelt::front {
namespace {

project::ScanOptions read_scan_options(const Opening& opening, const project::Config& config) {
    project::ScanOptions options{.overrides = project::read_overrides(config, opening.assignments),
                                 .excluded_folders = {cache_folder(opening.started_in)},
                                 .tolerant = opening.tolerant};
    for (const std::string& given : opening.platforms.empty() ? config.default_platforms : opening.platforms) {
        const std::string& platform = config.platform_name(given);
        if (std::ranges::count(options.platforms, platform) == 0) options.platforms.push_back(platform);
    }
    return options;
}

engine::Workspace open_workspace(const Opening& opening, const project::Config& config) {
    engine::Layout layout{.output = config.output, .cache = cache_folder(opening.started_in)};
    if (opening.read_only) return engine::Workspace::for_reading(std::move(layout));
    opening.on_stage(Opening::Stage::Locking, config);
    return engine::Workspace::for_writing(std::move(layout), opening.before_waiting);
}

/// `path` as seen from `folder`, if it lies there.
std::optional<std::string> relative_to(std::string_view path, std::string_view folder) {
    if (!is_within(path, folder)) return std::nullopt;
    return std::string(trim(path.substr(folder.size()), "/"));
}

} // namespace

std::string cache_folder(const std::string& started_in) {
    const auto moved = os::environment_variable("SMELT_CACHE_DIR");
    return moved ? join_path(started_in, *moved) : engine::Layout().cache;
}

std::uint64_t cache_limit(const project::Limits& limits) {
    const Option mebibytes{.name = "SMELT_CACHE_MB", .fallback = 0.0, .minimum = 0, .maximum = 1e12};
    const auto given = os::environment_variable(mebibytes.name.c_str());
    return given ? static_cast<std::uint64_t>(std::get<double>(mebibytes.parse(*given)) * 0x1p20) : limits.cache_size;
}

const std::string& type_of(const engine::Asset& asset) {
    const engine::Compiler& compiler = *asset.recipes->front().compiler;
    return compiler.shown_as.empty() ? compiler.type : compiler.shown_as;
}

engine::BuildOptions build_options(engine::Compilers compilers, const project::Limits& limits, int jobs) {
    const std::uint64_t memory = os::physical_memory();
    const engine::WorkerOptions worker{.command = {os::own_executable(), std::string(worker_word)},
                                       .time_limit = std::chrono::duration<double>(limits.seconds),
                                       .memory_limit = limits.worker_memory.value_or(memory)};
    return {.compilers = compilers,
            .make_executor = [worker] { return engine::make_worker_executor(worker); },
            .jobs = jobs,
            .memory_budget = limits.memory_budget.value_or(memory / 2),
            .cache_limit = cache_limit(limits)};
}

// The lock comes before the scan, so that a build that had to wait sees the sources as they are by then.
Project::Project(const Opening& opening)
    : started_in(opening.started_in), extensions(load_extensions(cache_folder(started_in), opening.read_only)),
      config(load_config(extensions)), scan_options(read_scan_options(opening, config)),
      workspace(open_workspace(opening, config)) {
    auto loading = std::async(std::launch::async, [&] { workspace.load(); });
    opening.on_stage(Opening::Stage::Scanning, config);
    if (const std::shared_ptr<project::Dialect> foreign = open_dialect(config, scan_options, script)) {
        inventory = foreign->scan();
        inventory.dialect = foreign;
    } else {
        inventory = project::scan(config, scan_options);
        project::serve_requests(inventory, config, scan_options, script);
        warn_of_formats(config, scan_options, inventory);
    }
    project::choose_roots(inventory, config, script);
    opening.on_stage(Opening::Stage::Loading, config);
    loading.get();
}

engine::Report Project::build(engine::BuildOptions options) const {
    if (remote) options.remote = remote->begin_build();
    const project::Dialect* const foreign = workspace.read_only() ? nullptr : dialect();
    if (foreign && !options.focus()) foreign->before_build(workspace, catalog(), options.selection);
    engine::Report report = engine::build(workspace, catalog(), options);
    if (foreign) foreign->after_build(workspace, catalog(), report);
    return report;
}

std::string Project::locate(const std::string& path, const std::string& seen_from) const {
    // As a script's unset variable gives it, this must not pass for "everything".
    if (path.empty()) throw Error("a path is empty");
    std::string absolute = normal_path(join_path(seen_from, path));
    absolute = os::find_file("", absolute).value_or(os::find_folder("", absolute).value_or(absolute));
    const std::string real = os::real_path(absolute);
    const std::string real_source = os::real_path(config.source);
    if (is_within(real_source, real) || is_within(os::working_folder(), real)) return config.source;
    // Links below the source folder are part of assets' names, so only those on the way to it are followed.
    for (std::string_view start = absolute; start != "/"; start = folder_of(start)) {
        if (os::real_path(std::string(start)) == real_source) {
            return join_path(config.source, *relative_to(absolute, start));
        }
    }
    return relative_to(real, os::working_folder()).value_or(absolute);
}

std::optional<engine::Selection> Project::select_listed(const std::string& path, const std::string& seen_from) const {
    const std::string located = locate(path, seen_from);
    engine::Selection as_file{.sources = {located}};
    if (const auto name = relative_to(located, config.source)) {
        as_file.names = {fold_case(extension_of(*name)) == ".asset" ? std::string(without_extension(*name)) : *name};
    }
    if (matches_anything(as_file)) return as_file;

    engine::Selection as_settings;
    const bool may_hold_settings = dialect() && dialect()->holds_settings(located) && os::stamp_of(located);
    for (std::size_t i = 0; may_hold_settings && i < catalog().assets.size(); ++i) {
        if (dialect()->settings_of(catalog(), {i}).file == located)
            as_settings.names.push_back(catalog().assets[i].name);
    }
    if (dialect() && as_settings.names.empty() && os::stamp_of(located)) {
        for (const std::size_t asset : dialect()->assets_shaped_by(located))
            as_settings.names.push_back(catalog().assets[asset].name);
    }
    if (!as_settings.names.empty()) return as_settings;

    const std::string name = normal_path(path);
    if (engine::Selection as_name{.names = {name}}; !name.empty() && matches_anything(as_name)) return as_name;
    return std::nullopt;
}

engine::Selection Project::select(const std::string& path) const {
    if (auto listed = select_listed(path, started_in)) return std::move(*listed);
    const std::string located = locate(path, started_in), name = normal_path(path);
    if (auto made = catalog().make_asset(name); made && !made->problem && os::stamp_of(made->source)) {
        const bool is_listed = engine::AssetIndex(catalog()).find_exactly(made->name).has_value();
        made->on_demand = made->requested = true;
        if (!is_listed) catalog().assets.push_back(*made);
        return {.names = {made->name}};
    }
    const auto among_sources = relative_to(located, config.source);
    if (os::stamp_of(located) || os::is_folder(located)) {
        throw Error(fmt::format("no asset is made from '{}'", path),
                    among_sources ? "`smelt status --unmatched` lists such files"
                                  : fmt::format("sources are in '{}'", config.source));
    }
    // Last comes a name in another letter case; failing that, the index suggests the nearest.
    const std::string wanted = among_sources.value_or(name);
    if (const auto folder = os::find_folder(config.source, wanted)) {
        if (engine::Selection as_folder{.names = {*folder}}; matches_anything(as_folder)) return as_folder;
    }
    return {.names = {catalog().assets[engine::AssetIndex(catalog()).find(wanted)].name}};
}

engine::Selection Project::unite(std::vector<engine::Selection> parts) const {
    engine::Selection all;
    for (engine::Selection& one : parts) {
        if (one.sources == std::vector{config.source}) return {};
        std::ranges::move(one.sources, std::back_inserter(all.sources));
        std::ranges::move(one.names, std::back_inserter(all.names));
    }
    return all;
}

bool Project::matches_anything(const engine::Selection& selection) const {
    const auto is_selected = [&](const engine::Asset& asset) { return selection.includes(asset.name, asset.source); };
    if (std::ranges::any_of(catalog().assets, is_selected)) return true;
    return std::ranges::any_of(workspace.state().platforms(), [&](const std::string& platform) {
        const engine::RecordTable& table = workspace.state().table(platform);
        engine::Record record;
        return std::ranges::any_of(table.names(), [&](std::string_view name) {
            return table.find(name, record) && selection.includes(name, record.source.name);
        });
    });
}

std::vector<Diagnostic> Project::remarks() const {
    std::vector<Diagnostic> all = inventory.diagnostics;
    if (script) std::ranges::copy(script->warnings(), std::back_inserter(all));
    return all;
}

} // namespace smelt::front

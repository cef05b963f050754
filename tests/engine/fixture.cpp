#include "fixture.hpp"

#include "fake/script.hpp"

#include <filesystem>

namespace smelt::test {

FakeProject::FakeProject() {
    const auto on_run = [this](const std::string& tag) {
        if (during_run) during_run(tag);
        const std::lock_guard lock(mutex_);
        order.push_back(tag);
    };
    compilers = {script_compiler("script", on_run), script_compiler("part", on_run)};
    options.compilers = compilers;
    options.make_executor = [] { return std::make_unique<engine::DirectExecutor>(); };
}

void FakeProject::use_workers(engine::WorkerOptions worker) {
    worker.command = {std::filesystem::read_symlink("/proc/self/exe").replace_filename("fake_worker")};
    options.make_executor = [worker] { return engine::make_worker_executor(worker); };
}

Names FakeProject::build(const Names& names) {
    options.selection = {.names = names};
    auto workspace = engine::Workspace::for_writing(layout);
    return build_in(workspace);
}

Names FakeProject::dry_run() {
    options.selection = {};
    auto workspace = engine::Workspace::for_reading(layout);
    return build_in(workspace);
}

Names FakeProject::build_in(engine::Workspace& workspace) {
    const auto recipes = std::make_shared<std::vector<engine::Recipe>>();
    for (const std::string& platform : platforms) {
        recipes->emplace_back(compilers[0], complete_settings(compilers[0].options, settings[platform]));
    }
    engine::Catalog catalog{platforms};
    catalog.make_asset = [&](const std::string& name) {
        const bool exists = !roots.empty() && folder.has("src/" + name);
        return exists ? std::optional(engine::Asset{name, "src/" + name, recipes}) : std::nullopt;
    };
    for (const std::string& name : roots.empty() ? folder.list("src") : roots) {
        if (!name.ends_with(".inc")) catalog.assets.push_back({name, "src/" + name, recipes});
    }
    order.clear();
    report = engine::build(workspace, catalog, options);
    Names ran = order;
    std::ranges::sort(ran);
    return ran;
}

engine::AssetReport FakeProject::report_of(const std::string& name) const {
    const auto found = std::ranges::find(report.assets, name, &engine::AssetReport::name);
    return found == report.assets.end() ? engine::AssetReport{} : *found;
}

Status FakeProject::status_of(const std::string& name) const {
    return report_of(name).status;
}

std::string FakeProject::reason_for(const std::string& name) const {
    return report_of(name).reason;
}

std::string FakeProject::messages_of(const std::string& name) const {
    std::string text;
    for (const Diagnostic& one : report_of(name).diagnostics) {
        text += to_string(one.place) + ": " + to_string(one.severity) + ": " + one.message + '\n';
    }
    return text;
}

} // namespace smelt::test

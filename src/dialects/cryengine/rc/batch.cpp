#include "dialects/cryengine/rc/batch.hpp"

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/project/recipes.hpp"
#include "dialects/cryengine/rc/databases.hpp"
#include "front/project.hpp"
#include "front/types.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"

#include <fmt/core.h>

namespace smelt::cryengine::rc {
namespace {

struct LostFromCache {};

/// Each kind of command line has a state of its own, so that an editor's many small runs never wait for a large one.
std::string state_folder(const Job& job, bool is_for_clips) {
    const Options& options = job.options;
    const Bytes identity =
        serialize(is_for_clips, os::working_folder(), job.filespec, job.session.platform.names.front(),
                  options.text("sourceroot"), options.text("targetroot"), options.text("listfile"));
    return join_path(job.session.folder, ".smelt/runs/" + digest_of(identity).hex().substr(0, 16));
}

class Batch {
public:
    Batch(const Job& job, bool is_for_clips)
        : job_(job), log_(job.session.log), state_(state_folder(job, is_for_clips)),
          workspace_(engine::Workspace::for_writing({"", state_ + "/unused", state_, cache_folder(job.session)})),
          delivery_(job) {}

    void run(std::vector<Task> tasks) {
        if (!job_.options.flag("skipdba")) plan_databases(tasks);
        build(tasks, job_.options.flag("refresh"));
        if (!lost_.empty()) build(std::exchange(lost_, {}), true);
        for (const Task& task : lost_) log_.report({.message = "the cache lost its product"}, task.source.path());

        if (os::interrupt_signal() != 0) throw os::Interrupted{};
        for (auto& entry : databases_) {
            if (!log_.must_stop()) entry.second.write();
        }
    }

private:
    void plan_databases(std::vector<Task>& tasks) {
        for (const Task& task : tasks) {
            if (task.type != "cry_animation") continue;
            const std::string root = database_root(job_, task.source);
            try {
                if (!broken_tables_.contains(root))
                    databases_.try_emplace(root, job_, task.source).first->second.want(task.source);
            } catch (const Error& error) {
                log_.report(error.diagnostic());
                broken_tables_.insert(root);
            }
        }
        for (auto& entry : databases_) {
            for (const Source& clip : entry.second.companions()) tasks.push_back({clip, "cry_animation"});
        }
    }

    engine::Recipes recipes_for(const Task& task) {
        const std::string folder(task.type == "cry_animation" ? folder_of(task.source.path()) : "");
        engine::Recipes& recipes = recipes_[task.type + folder];
        if (recipes) return recipes;
        const std::string root = task.type == "cry_animation" ? animation_root(job_, task.source) : "";
        const Settings settings = settings_for(task.type, job_.session.platform, folder, root,
                                               root.empty() ? "" : animation_config_folder(job_, root));
        const engine::Compiler& compiler = compiler_for(front::built_in_types(), task.type);
        return recipes = std::make_shared<const std::vector<engine::Recipe>>(
                   1, engine::Recipe(compiler, complete_settings(compiler.options, settings)));
    }

    void build(const std::vector<Task>& tasks, bool force) {
        engine::Catalog catalog{.platforms = {job_.session.platform.names.front()}};
        catalog.answerers.emplace(preset_topic, [&](const engine::Asset&, std::size_t, std::string_view subject) {
            return answer_preset(job_.session.ini, job_.session.platform, job_.overrides, subject);
        });
        std::map<std::string, const Task*> by_name;
        for (const Task& task : tasks) {
            by_name[task.source.path()] = &task;
            catalog.assets.push_back({task.source.path(), task.source.path(), recipes_for(task), task.source.name});
        }
        engine::BuildOptions options = front::build_options(front::built_in_types(), {}, job_.options.threads());
        options.publishes = false;
        options.force = force;
        options.on_asset = [&](const engine::AssetReport& report, const engine::Progress&) {
            if (!log_.must_stop()) conclude(*by_name.at(report.name), report);
            if (log_.must_stop()) throw os::Interrupted{};
        };
        const ThreadLimit limit(options.jobs);
        engine::build(workspace_, catalog, options);
    }

    void conclude(const Task& task, const engine::AssetReport& report) {
        const std::string& path = report.name;
        log_.detail(report.reason.empty() ? path + " is up to date" : fmt::format("{}: {}", path, report.reason));
        try {
            if (report.status != engine::Status::Failed) deliver(task, report);
        } catch (const LostFromCache&) {
            return lost_.push_back(task);
        } catch (const Error& error) {
            log_.report(error.diagnostic(), path);
        }
        for (const Diagnostic& diagnostic : report.diagnostics) log_.report(diagnostic, path);
    }

    void deliver(const Task& task, const engine::AssetReport& report) {
        engine::Record record;
        // For one that was fresh, the search for the latest would pass over every change of this run.
        engine::State& state = workspace_.state();
        report.reason.empty() ? state.table(report.platform).find(report.name, record)
                              : state.find_latest(report.platform, report.name, record);
        const Delivery::Blob blob = [&](const Digest& digest) {
            if (auto bytes = workspace_.store().blob(digest)) return std::move(*bytes);
            throw LostFromCache{};
        };
        std::span<const engine::Product> products = record.offered();
        const auto databases =
            task.type == "cry_animation" ? databases_.find(database_root(job_, task.source)) : databases_.end();
        if (databases != databases_.end() && databases->second.take(task.source, blob(products.front().digest)))
            products = {};

        Outcome outcome{report.name, delivery_.deliver(task.source, products, blob), {}, facts_in(record.notes)};
        for (const engine::Input& input : record.inputs) {
            if (input.kind == engine::Input::Kind::File && input.digest)
                outcome.inputs.push_back(job_.options.locate(input.name));
        }
        job_.session.outcomes.push_back(std::move(outcome));
    }

    const Job& job_;
    Log& log_;
    const std::string state_;
    engine::Workspace workspace_;
    Delivery delivery_;
    std::map<std::string, engine::Recipes> recipes_;
    /// By their roots.
    std::map<std::string, Databases> databases_;
    std::set<std::string> broken_tables_;
    std::vector<Task> lost_;
};

} // namespace

std::string cache_folder(const Session& session) {
    return join_path(session.folder, front::cache_folder(os::working_folder()));
}

void compile(const Job& job, std::vector<Task> tasks) {
    if (tasks.empty() || job.session.log.must_stop()) return;
    Batch batch(job, tasks.front().type == "cry_animation");
    const os::InterruptTrap trap;
    batch.run(std::move(tasks));
}

} // namespace smelt::cryengine::rc

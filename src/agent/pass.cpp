#include "agent/pass.hpp"

#include "front/notify.hpp"

namespace smelt::agent {
namespace {

class Pass final : public engine::Resident {
public:
    Pass(Hub& hub, KeptProject& project, const PassPlan& plan) : hub_(hub), project_(project), plan_(plan) {
        index = &project.index;
        if (plan.focus) focus.emplace(plan.focus->begin(), plan.focus->end());
        urgent.assign(plan.urgent.begin(), plan.urgent.end());
        forced.assign(plan.forced.begin(), plan.forced.end());
        retries_failures = plan.for_command || !plan.focus;
    }

    engine::Report run() {
        engine::BuildOptions options = project_.build_options(hub_.options.jobs);
        options.selection = plan_.selection;
        options.resident = this;
        options.on_start = [&](const engine::Progress&) { vouch(); };
        options.on_asset = std::bind_front(&Pass::on_asset, this);
        engine::Report report = project_.build(std::move(options));
        if (project_.remote)
            std::ranges::move(project_.remote->take_warnings(), std::back_inserter(report.diagnostics));
        report.interrupted ? order_unfinished(report) : hub_.forget_setbacks();
        return report;
    }

private:
    bool is_held(const engine::Asset& asset) const override { return !plan_.for_command && hub_.holds.contains(asset); }

    void on_queued(const engine::Asset& asset, std::size_t) override { hub_.board.queue({&asset.name, 1}, false); }

    void on_begun(const engine::Asset& asset, std::size_t platform, double expected_seconds) override {
        hub_.board.begin(asset, project_.catalog().platforms[platform], expected_seconds);
        if (front::type_of(asset) != "script") return;
        const std::lock_guard lock(mutex_);
        scripted_.insert(asset.name);
    }

    void on_steerable(engine::Steering* steering) override {
        const Hub::Helm helm{&project_, steering, !plan_.for_command};
        forced_meanwhile_ = hub_.exchange_helm(steering ? helm : Hub::Helm()).forced;
    }

    void vouch() {
        if (!plan_.is_whole()) return;
        const bool holds_any = !plan_.for_command && !hub_.holds.empty();
        hub_.board.vouch([&](const std::string& name) {
            const auto position = holds_any ? project_.index.find_exactly(name) : std::nullopt;
            return position && hub_.holds.contains(project_.asset(*position));
        });
    }

    void on_asset(const engine::AssetReport& report, const engine::Progress& progress) {
        std::unique_lock lock(mutex_);
        const auto names = front::names_to_announce(report, scripted_.contains(report.name) ? "script" : "");
        lock.unlock();
        if (!names.empty()) {
            hub_.announcer.notify(names);
            hub_.announcer.publish(report.platform, report.products);
        }
        hub_.board.end(report);
        if (!report.failed_before) hub_.options.log.asset(report, progress);
    }

    void order_unfinished(const engine::Report& report) {
        Orders orders{.rescan = true, .forced = std::move(forced_meanwhile_)};
        for (const std::size_t position : plan_.forced) orders.forced.insert(project_.asset(position).name);
        for (const engine::AssetReport& asset : report.assets) {
            if (asset.status != engine::Status::Fresh) orders.forced.erase(asset.name);
        }
        hub_.inbox.post(std::move(orders));
    }

    Hub& hub_;
    KeptProject& project_;
    const PassPlan& plan_;
    std::mutex mutex_;
    /// The catalog doesn't list those that are made as the build goes.
    std::set<std::string> scripted_;
    std::set<std::string> forced_meanwhile_;
};

} // namespace

engine::Report run_pass(Hub& hub, KeptProject& project, const PassPlan& plan) {
    engine::Report report = Pass(hub, project, plan).run();
    hub.board.conclude(project.catalog(), report, plan.is_whole() && !report.interrupted);
    return report;
}

} // namespace smelt::agent

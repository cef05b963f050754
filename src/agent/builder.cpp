#include "agent/builder.hpp"

#include "base/paths.hpp"
#include "front/notify.hpp"
#include "front/waiting.hpp"
#include "os/absolute.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "os/memory.hpp"
#include "os/presence.hpp"
#include "os/trail.hpp"

#include <algorithm>

namespace smelt::agent {
namespace {

/// What mends a broken project may raise no event: a module that was never found, or room on the disk. So it is tried
/// again and again, for at most a tenth of the time.
std::chrono::steady_clock::duration pause_after(std::chrono::steady_clock::time_point attempt) {
    using namespace std::chrono;
    return std::max<steady_clock::duration>(1s, (steady_clock::now() - attempt) * 9);
}

/// Whether a file may have come or gone, anywhere below a folder.
bool was_reshaped_since(const std::string& folder, const os::Trail& trail, std::int64_t time_ns) try {
    const auto was_reshaped = [&](const os::FolderEntry& entry) {
        const auto further = entry.is_folder && !entry.name.starts_with('.') ? trail.into(entry) : std::nullopt;
        return further && was_reshaped_since(join_path(folder, entry.name), *further, time_ns);
    };
    return os::changed_since(folder, time_ns) || std::ranges::any_of(os::list_folder(folder), was_reshaped);
} catch (const Error&) {
    return false; // The scan says so.
}

bool asks_status(const Errand& errand) {
    return errand.command.kind == Command::Kind::Status;
}

bool builds_everything(const Errand& errand) {
    return errand.command.kind == Command::Kind::Build && errand.command.paths.empty();
}

} // namespace

Builder::Builder(Hub& hub, Follower& follower) : hub_(hub), follower_(follower) {
    reopen();
}

void Builder::run() {
    bool has_built = false;
    std::optional<Diagnostic> last_failure;
    std::optional<std::chrono::steady_clock::duration> patience;
    for (std::optional<Orders> orders(std::in_place); orders; orders = hub_.inbox.take(patience)) {
        const auto start = std::chrono::steady_clock::now();
        try {
            carry_out(*orders);
            if (!is_broken_) last_failure.reset();
            if (!is_broken_) patience.reset();
        } catch (const os::Interrupted&) {
            return;
        } catch (const std::exception&) {
            const Diagnostic failure = current_failure();
            is_broken_ = true;
            is_settled_ = false;
            hub_.board.set_problem(failure);
            hub_.board.conclude(project_->catalog(), {}, false);
            if (std::exchange(last_failure, failure) != failure) hub_.options.log.diagnostic(failure);
            patience = pause_after(start);
            if (!failure.place.file.empty())
                follower_.watch_file(project_->absolute(failure.place.file), os::file_clock_ns());
        }
        project_->workspace.unlock();
        hub_.is_building = is_just_opened_ = false;
        has_built |= !std::exchange(reports_, {}).empty();
        orders->errands.clear();
        if (!hub_.inbox.is_empty()) continue;
        hub_.board.rest();
        if (std::exchange(has_built, false)) os::release_freed_memory();
    }
}

void Builder::carry_out(Orders& orders) {
    Impact impact = judge(orders);
    // Products that are put back at once would get in the way of whatever is deleting their folder.
    if ((impact.reshapes || !impact.robbed.empty()) && orders.errands.empty()) {
        orders.merge(hub_.inbox.take_after_pause());
        impact = judge(orders);
    }
    pin(orders, impact);

    const bool has_work = is_just_opened_ || impact.reshapes || !impact.edited.empty() || !impact.robbed.empty() ||
                          !orders.forced.empty() || !orders.wanted.empty();
    // A status says what is stale, and waits for no compiler.
    if (has_work || !impact.overwritten.empty() || !is_settled_ || !hub_.holds.empty() || !pinned_.empty() ||
        !project_->unwatched().empty()) {
        std::erase_if(orders.errands, asks_status);
    }
    if (!has_work && impact.overwritten.empty() && orders.errands.empty()) return;

    const bool for_command = std::ranges::any_of(orders.errands, builds_everything);
    if (for_command && (!hub_.holds.empty() || !pinned_.empty())) {
        hub_.holds.release_all();
        pinned_.clear();
        impact.reshapes = true;
    }
    hub_.is_building = has_work;
    if (!take_lock()) {
        const auto before = project_;
        reopen();
        announce_others_work(*before);
        std::erase_if(orders.errands, asks_status);
        // Undoing it at once would make `smelt build --set` useless beside an agent. But a product that the new
        // records don't vouch for either is somebody else's doing.
        Impact damage;
        if (!has_work) project_->judge_products(orders.changes, damage);
        if (!has_work && orders.errands.empty() && damage.overwritten.empty() && damage.robbed.empty()) return;
    }
    settle(orders, impact, for_command);
    for (Errand& errand : orders.errands) answer(errand);
}

Impact Builder::judge(const Orders& orders) const {
    Impact impact{.reshapes = orders.rescan};
    for (const auto& [path, change] : orders.changes) {
        project_->judge_source(path, change, impact);
        impact.reshapes |= is_broken_ && !project_->is_output(path);
    }
    if (!impact.reshapes && !is_broken_) project_->judge_products(orders.changes, impact);
    return impact;
}

/// Returns whether no other process has built anything meanwhile.
bool Builder::take_lock() {
    return project_->workspace.lock_again([&] { hub_.options.log.message(front::waiting_for_lock); });
}

void Builder::reopen() {
    const std::int64_t started_ns = os::file_clock_ns();
    const Options& options = hub_.options;
    front::Opening opening{options.started_in, options.platforms, options.assignments, false, true};
    opening.before_waiting = [&] { options.log.message(front::waiting_for_lock); };
    std::string newly_watched;
    opening.on_stage = [&](front::Opening::Stage stage, const project::Config& config) {
        if (stage != front::Opening::Stage::Scanning) return;
        const std::string source = os::absolute_path(config.source);
        if (follower_.watch_tree(source)) newly_watched = source;
        follower_.watch_tree(os::absolute_path(config.output));
    };
    is_settled_ = false;
    if (project_) project_->workspace.unlock();
    if (project::find_root(os::working_folder()) != os::working_folder()) {
        throw Error(Place{"smelt.toml"}, "the project's file has gone");
    }
    auto opened = std::make_shared<KeptProject>(opening, pinned_, started_ns);
    std::vector<os::Address> listeners = front::listeners_of(*opened);
    std::ranges::copy_if(options.listeners, std::back_inserter(listeners),
                         [&](const auto& one) { return std::ranges::count(listeners, one) == 0; });

    project_ = std::move(opened);
    is_just_opened_ = true;
    is_broken_ = false;
    hub_.holds.note_new_settings(project_->catalog());
    hub_.set_project(project_);
    hub_.announcer.set_listeners(std::move(listeners));
    hub_.board.list(project_->catalog(), project_->inventory.unmatched);
    hub_.board.set_problem(std::nullopt);
    hub_.board.set_remarks(project_->remarks());
    // A script lists files before it is known where to watch.
    if (project_->script && !newly_watched.empty() &&
        was_reshaped_since(newly_watched, os::Trail(newly_watched), started_ns))
        hub_.inbox.post({.rescan = true});
    for (const std::string& file : project_->included_files()) {
        // It may have been read, and then removed before it was watched.
        const std::string path = project_->absolute(file);
        if (follower_.watch_file(path, started_ns) && !os::stamp_of(path) &&
            os::may_have_existed_since(path, started_ns)) {
            hub_.inbox.post({.rescan = true});
        }
    }
    watch_outside_files(started_ns);
}

void Builder::pin(const Orders& orders, Impact& impact) {
    for (const auto* names : {&orders.forced, &orders.wanted}) {
        for (const std::string& name : *names) {
            const auto position = project_->index.find_exactly(name);
            const bool is_left_out =
                !position || (project_->asset(*position).on_demand && (!is_settled_ || tally_.is_unreached(name)));
            if (is_left_out) impact.reshapes |= pinned_.insert(name).second;
        }
    }
}

void Builder::settle(const Orders& orders, const Impact& impact, bool for_command) {
    PassPlan plan{.for_command = for_command};
    if (impact.reshapes || !is_settled_) {
        if (!is_just_opened_) reopen();
        Impact in_new_catalog;
        for (const auto& [path, change] : orders.changes) project_->judge_source(path, change, in_new_catalog);
        plan.urgent = std::move(in_new_catalog.edited);
    } else {
        plan.focus = plan.urgent = impact.edited;
        plan.focus->insert(impact.robbed.begin(), impact.robbed.end());
        plan.focus->insert(impact.overwritten.begin(), impact.overwritten.end());
        if (!orders.errands.empty()) plan.focus->insert(project_->unwatched().begin(), project_->unwatched().end());
        if (for_command) plan.focus->insert(tally_.troubled().begin(), tally_.troubled().end());
    }
    plan.forced = positions_of(*project_, orders.forced);
    plan.urgent.merge(positions_of(*project_, orders.wanted));
    plan.urgent.insert(plan.forced.begin(), plan.forced.end());
    if (plan.focus) {
        plan.focus->insert(plan.urgent.begin(), plan.urgent.end());
        project_->add_embedders(*plan.focus);
        if (plan.focus->empty()) return;
    }
    while (build(plan)) {
        reopen();
        plan = {.for_command = for_command};
    }
}

/// Returns whether it has to be followed by a new scan and a build of everything.
bool Builder::build(const PassPlan& plan) {
    const auto start = std::chrono::steady_clock::now();
    const std::int64_t started_ns = os::file_clock_ns();
    hub_.is_building = true;
    is_just_opened_ = false;
    const engine::Report& report = reports_.emplace_back(run_pass(hub_, *project_, plan));
    if (os::interrupt_signal() != 0) throw os::Interrupted{};

    const bool has_redone = hub_.has_redone.exchange(false);
    const bool relinked = project_->learn(report);
    watch_outside_files(started_ns);
    tally_.add(*project_, plan, report);
    is_settled_ = !report.interrupted && (is_settled_ || plan.is_whole());
    if (report.interrupted) return false;
    for (const Diagnostic& diagnostic : report.diagnostics) hub_.options.log.diagnostic(diagnostic);
    if (plan.is_whole()) std::ranges::for_each(project_->remarks(), hub_.options.log.diagnostic);
    hub_.options.log.summary(report, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
                             std::exchange(is_first_, false));

    std::set<std::string> strangers;
    for (const engine::AssetReport& asset : report.assets) {
        if (!project_->index.find_exactly(asset.name)) strangers.insert(asset.name);
    }
    // Some can't be listed even after a scan; those mustn't keep it going.
    const bool met_new = !std::ranges::includes(strangers_, strangers);
    if (plan.is_whole()) strangers_ = std::move(strangers);
    // What an asset required before it started over still counts as reached.
    const bool may_have_kept_too_much =
        has_redone && std::ranges::any_of(project_->catalog().assets, &engine::Asset::on_demand);
    return met_new || (relinked && (!plan.is_whole() || may_have_kept_too_much));
}

std::optional<engine::Selection> Builder::selection_of(const Command& command) const try {
    std::vector<engine::Selection> parts;
    for (const std::string& path : command.paths) {
        auto part = project_->select_listed(path, command.started_in);
        if (!part) return std::nullopt;
        parts.push_back(std::move(*part));
    }
    // Naming one that no root reaches has effects that outlast the command.
    engine::Selection selection = project_->unite(std::move(parts));
    const auto is_on_demand = [&](const engine::Asset& asset) {
        return asset.on_demand && selection.includes(asset.name, asset.source);
    };
    if (!command.paths.empty() &&
        (selection.is_everything() || std::ranges::any_of(project_->catalog().assets, is_on_demand)))
        return std::nullopt;
    return selection;
} catch (const Error&) {
    return std::nullopt;
}

/// Whatever is unusual is left to the command itself, which knows how to say so.
void Builder::answer(Errand& errand) {
    const auto selection = selection_of(errand.command);
    const bool is_build = errand.command.kind == Command::Kind::Build;
    const bool runs_again = is_build && project_->script && project_->script->declarations().run_again;
    if (!selection || !is_settled_ || runs_again || project_->inventory.has_stand_ins) return;

    if (is_build && !selection->is_everything()) {
        is_settled_ = !build({.selection = *selection, .for_command = true});
        if (!is_settled_) hub_.inbox.post({.rescan = true});
    }
    Answer answer =
        is_build ? tally_.sum_up(*project_, reports_, *selection) : tally_.list_states(*project_, *selection);
    answer.terms = terms_of(hub_);
    errand.answer.set_value(std::move(answer));
}

void Builder::watch_outside_files(std::int64_t since_ns) {
    for (const auto& [path, was_there] : project_->take_outside_files()) {
        // It may have come or gone before it was watched.
        if (follower_.watch_file(path, since_ns) && os::stamp_of(path).has_value() != was_there) {
            hub_.inbox.post({.changes = {{path, {.structural = true}}}});
        }
    }
}

void Builder::announce_others_work(const KeptProject& before) {
    const engine::Catalog& catalog = project_->catalog();
    if (catalog.platforms != before.catalog().platforms) return;
    for (std::size_t i = 0; i < catalog.assets.size() * catalog.platforms.size(); ++i) {
        const engine::Target target{i / catalog.platforms.size(), i % catalog.platforms.size()};
        const auto earlier = before.index.find_exactly(catalog.assets[target.asset].name);
        const auto known =
            earlier ? before.record_of({*earlier, target.platform}).products : std::vector<engine::Product>();
        const engine::Asset& asset = catalog.assets[target.asset];
        const std::vector<engine::Product> products = project_->record_of(target).products;
        for (const engine::Product& product : products) {
            const auto is_it = [&](const auto& old) {
                return old.name == product.name && old.digest == product.digest;
            };
            if (std::ranges::any_of(known, is_it)) continue;
            const bool goes_by_asset = &product == products.data() && front::type_of(asset) == "script";
            hub_.announcer.notify({goes_by_asset ? &asset.name : &product.name, 1});
            hub_.announcer.publish(catalog.platforms[target.platform], {&product.name, 1});
        }
    }
}

} // namespace smelt::agent

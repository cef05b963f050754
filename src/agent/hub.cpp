#include "agent/hub.hpp"

#include "base/paths.hpp"

namespace smelt::agent {

std::vector<std::string> names_of(const KeptProject& project, const std::set<std::size_t>& assets) {
    std::vector<std::string> names;
    names.reserve(assets.size());
    for (const std::size_t position : assets) names.push_back(project.asset(position).name);
    return names;
}

std::shared_ptr<KeptProject> Hub::project() const {
    const std::lock_guard lock(project_mutex_);
    return project_;
}

void Hub::set_project(std::shared_ptr<KeptProject> project) {
    const std::lock_guard lock(project_mutex_);
    project_.swap(project);
}

Hub::Helm Hub::exchange_helm(Helm helm) {
    const std::lock_guard lock(helm_mutex_);
    return std::exchange(helm_, std::move(helm));
}

bool Hub::redo(const KeptProject& project, const std::set<std::size_t>& assets, bool force) {
    const std::lock_guard lock(helm_mutex_);
    if (assets.empty() || helm_.project != &project) return false;
    if (!helm_.steering->redo(std::vector(assets.begin(), assets.end()), force)) return false;
    has_redone = true;
    if (force) std::ranges::move(names_of(project, assets), std::inserter(helm_.forced, helm_.forced.end()));
    return true;
}

// What is judged here is only a head start: the building thread judges it again, with the records as they are by then.
void Hub::notice(os::Changes changes) {
    const auto kept = project();
    if (!kept) return inbox.post({.changes = std::move(changes.paths), .rescan = changes.overflowed});

    std::erase_if(changes.paths, [&](const auto& entry) {
        const bool is_temporary = kept->is_output(entry.first) && file_name_of(entry.first).starts_with('.');
        return is_temporary && !entry.second.is_folder &&
               kept->dependents.find(Dependents::Link::Makes, entry.first).empty();
    });
    Impact impact{.reshapes = changes.overflowed};
    for (const auto& [path, change] : changes.paths) {
        if (change.unfinished || kept->is_output(path)) continue;
        kept->judge_source(path, change, impact);
        if (change.structural) holds.forget_if_gone(kept->root, path);
    }
    for (const std::size_t position : impact.edited) holds.note_change(kept->asset(position));
    std::erase_if(impact.edited, [&](std::size_t position) { return holds.contains(kept->asset(position)); });
    board.queue(names_of(*kept, impact.edited), false);
    kept->add_embedders(impact.edited);
    redo(*kept, impact.edited, false);

    inbox.post({.changes = changes.paths, .rescan = changes.overflowed});
    if (impact.reshapes) make_way(*kept, changes);
}

/// Ends the running build, which can't take in a new shape of the project.
void Hub::make_way(const KeptProject& project, const os::Changes& changes) {
    using namespace std::chrono_literals;
    // Or else files that keep coming would keep a long job from ever ending.
    constexpr int most_setbacks = 3;

    std::unique_lock lock(helm_mutex_);
    if (!helm_.may_stop) return;
    // An editor's temporary file has gone by then.
    lock.unlock();
    std::this_thread::sleep_for(30ms);
    Impact impact{.reshapes = changes.overflowed};
    for (const auto& [path, change] : changes.paths) project.judge_source(path, change, impact);
    lock.lock();
    if (!impact.reshapes || !helm_.may_stop || helm_.project != &project) return;

    helm_.steering->stop();

    for (const std::size_t position : positions_of(project, board.running())) {
        const int count = setbacks_[project.asset(position).name]++;
        if (count < most_setbacks) helm_.steering->cancel(position);
    }
}

void Hub::forget_setbacks() {
    const std::lock_guard lock(helm_mutex_);
    setbacks_.clear();
}

std::size_t Hub::convert(std::span<const std::string> names) {
    const auto kept = project();
    const std::set<std::size_t> assets = positions_of(*kept, names);
    const std::vector<std::string> known = names_of(*kept, assets);
    bool are_roots = true;
    for (const std::size_t position : assets) {
        holds.release(kept->asset(position));
        are_roots &= !kept->asset(position).on_demand;
    }
    board.queue(known, true);
    // Even so, those that embed them have to be checked.
    const bool is_done = are_roots && redo(*kept, assets, true);
    Orders orders;
    (is_done ? orders.wanted : orders.forced).insert(known.begin(), known.end());
    inbox.post(std::move(orders));
    return assets.size();
}

std::size_t Hub::cancel(std::span<const std::string> names) {
    const auto kept = project();
    std::size_t count = 0;
    for (const std::size_t position : positions_of(*kept, names)) {
        const std::string& name = kept->asset(position).name;
        const State state = board.find(name).value_or(Board::Row()).state;
        if (state != State::Pending && state != State::PendingForced && state != State::InProgress) continue;
        ++count;
        holds.hold_cancelled(kept->asset(position));
        const std::lock_guard lock(helm_mutex_);
        if (helm_.project == kept.get()) helm_.steering->cancel(position);
        board.cancel(name);
    }
    return count;
}

bool Hub::request(const std::string& product, std::size_t platform) {
    const auto kept = project();
    const std::vector<std::size_t> makers = kept->makers_of(product, platform);
    Orders orders;
    for (const std::size_t position : makers) {
        holds.release(kept->asset(position));
        orders.wanted.insert(kept->asset(position).name);
        const std::lock_guard lock(helm_mutex_);
        // Starting over would only make the game wait longer.
        const bool is_running =
            board.find(kept->asset(position).name).value_or(Board::Row()).state == State::InProgress;
        if (helm_.project == kept.get() && !is_running) helm_.steering->redo({&position, 1}, false);
    }
    if (makers.empty()) {
        const auto made = kept->catalog().make_asset(product);
        if (!made || made->problem || (!made->source.empty() && !os::stamp_of(made->source))) return false;
        orders.wanted.insert(made->name);
    }
    if (os::stamp_of(kept->path_of(product, platform)))
        announcer.publish(kept->catalog().platforms[platform], {&product, 1});
    inbox.post(std::move(orders));
    return true;
}

} // namespace smelt::agent

#include "agent/board.hpp"

#include "front/project.hpp"
#include "os/stamp.hpp"

#include <algorithm>
#include <set>
#include <unordered_set>

namespace smelt::agent {
namespace {

using engine::Status;

constexpr std::size_t most_jobs = 200;
constexpr std::size_t longest_queue = 100;
/// Beyond this, the whole list is as quick to fetch.
constexpr std::size_t most_changes = 20'000;

constexpr auto name_of = [](const auto& entry) -> std::string_view { return entry.row.name; };

double seconds_since(std::chrono::steady_clock::time_point time) {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - time).count();
}

} // namespace

const char* to_string(State state) {
    constexpr std::array names{"unknown", "invalid",   "pending",         "pending_forced", "in_progress",
                               "failed",  "no_change", "not_convertible", "finished"};
    return names.at(static_cast<std::size_t>(state));
}

std::uint64_t Board::advance() {
    advanced_.notify_all();
    return ++revision_;
}

Board::Entry* Board::entry_of(std::string_view name) {
    const auto found = std::ranges::lower_bound(entries_, name, {}, name_of);
    return found != entries_.end() && found->row.name == name ? &*found : nullptr;
}

void Board::show(Entry& entry) {
    State state = entry.is_only_checked && entry.resting != State::Unknown ? State::NotConvertible : entry.resting;
    if (failed_.contains(entry.row.name)) state = entry.invalid ? State::Invalid : State::Failed;
    if (entry.queued) state = entry.forced ? State::PendingForced : State::Pending;
    if (std::ranges::count(running_, entry.row.name, &Running::name) > 0) state = State::InProgress;
    if (std::exchange(entry.row.state, state) != state) entry.revision = advance();
}

void Board::list(const engine::Catalog& catalog, std::span<const std::string> unmatched) {
    std::vector<Entry> next;
    next.reserve(catalog.assets.size() + unmatched.size());
    for (const engine::Asset& asset : catalog.assets) {
        next.push_back({.row = {asset.name, front::type_of(asset)},
                        .invalid = asset.problem != nullptr,
                        .is_only_checked = asset.recipes->front().compiler->only_checks});
    }
    for (const std::string& name : unmatched) {
        next.push_back({.row = {name, "file", State::NotConvertible}, .resting = State::NotConvertible});
    }
    std::ranges::stable_sort(next, {}, name_of);
    next.erase(std::ranges::unique(next, {}, name_of).begin(), next.end());

    const std::lock_guard lock(mutex_);
    const std::uint64_t now = advance();
    auto old = entries_.begin();
    const auto drop_old = [&] {
        failed_.erase(old->row.name);
        removed_.emplace_back(now, std::move(old++->row.name));
    };
    for (Entry& entry : next) {
        while (old != entries_.end() && old->row.name < entry.row.name) drop_old();
        entry.revision = now;
        if (old == entries_.end() || old->row.name != entry.row.name) continue;
        if (old->row.type == entry.row.type && old->is_only_checked == entry.is_only_checked) entry = std::move(*old);
        if (entry.row.type == "file") failed_.erase(entry.row.name);
        ++old;
    }
    while (old != entries_.end()) drop_old();
    entries_ = std::move(next);
    for (const engine::Asset& asset : catalog.assets) {
        if (asset.problem) entry_of(asset.name)->invalid = true;
    }
    for (; removed_.size() > most_changes; removed_.pop_front()) oldest_ = removed_.front().first;
}

void Board::vouch(const std::function<bool(const std::string&)>& is_held) {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : entries_) {
        if (entry.resting != State::Unknown || is_held(entry.row.name)) continue;
        entry.resting = State::NoChange;
        show(entry);
    }
}

void Board::queue(std::span<const std::string> names, bool forced) {
    const std::lock_guard lock(mutex_);
    for (const std::string& name : names) {
        Entry* entry = entry_of(name);
        if (!entry) continue;
        entry->queued = true;
        entry->forced |= forced;
        if (entry->resting != State::NotConvertible) entry->resting = State::NoChange;
        show(*entry);
    }
}

std::optional<Board::Running> Board::take_running(const std::string& name, const std::string& platform) {
    const auto found = std::ranges::find_if(
        running_, [&](const Running& one) { return one.name == name && one.platform == platform; });
    if (found == running_.end()) return std::nullopt;
    Running taken = std::move(*found);
    running_.erase(found);
    return taken;
}

void Board::begin(const engine::Asset& asset, const std::string& platform, double expected_seconds) {
    const bool invalid = asset.problem || !os::stamp_of(asset.source);
    const std::lock_guard lock(mutex_);
    take_running(asset.name, platform);
    running_.push_back({asset.name, platform, std::chrono::steady_clock::now(), expected_seconds});
    advance();
    if (Entry* entry = entry_of(asset.name)) {
        entry->invalid = invalid && (asset.problem || entry->row.type != "script");
        show(*entry);
    }
}

void Board::log(Job job) {
    finished_.push_front(std::move(job));
    if (finished_.size() > most_jobs) finished_.pop_back();
}

void Board::end(const engine::AssetReport& report) {
    const std::lock_guard lock(mutex_);
    const auto ran = take_running(report.name, report.platform);
    const Job job{.report = report, .seconds = ran ? seconds_since(ran->begun) : 0};
    const bool made = report.status == Status::Built || report.status == Status::Cached;

    const auto [first, last] = failed_.equal_range(report.name);
    const auto earlier =
        std::find_if(first, last, [&](const auto& one) { return one.second.report.platform == report.platform; });
    const bool is_old_news = earlier != last && report.status == Status::Failed && report.failed_before &&
                             earlier->second.report.diagnostics == report.diagnostics;
    if (!is_old_news && earlier != last) failed_.erase(earlier);
    if (!is_old_news && report.status == Status::Failed) failed_.emplace(report.name, job);
    if (made) log(job);

    advance();
    if (Entry* entry = entry_of(report.name)) {
        entry->queued = entry->forced = false;
        if (made) entry->row.changed = entry->revision = revision_;
        if (made) entry->resting = State::Finished;
        show(*entry);
    }
}

void Board::cancel(const std::string& name) {
    const std::lock_guard lock(mutex_);
    Entry* entry = entry_of(name);
    if (!entry) return;
    for (const Running& one : running_) {
        if (one.name == name) log({{.name = name, .platform = one.platform}, true, seconds_since(one.begun)});
    }
    std::erase_if(running_, [&](const Running& one) { return one.name == name; });
    entry->queued = entry->forced = false;
    entry->resting = State::Unknown;
    show(*entry);
}

void Board::conclude(const engine::Catalog& catalog, const engine::Report& report, bool is_whole) {
    const std::lock_guard lock(mutex_);
    advance();
    for (const Running& one : std::exchange(running_, {})) {
        Entry* entry = entry_of(one.name);
        if (entry) entry->queued |= report.interrupted;
        if (entry) show(*entry);
    }
    if (!is_whole) return;

    std::set<std::pair<std::string_view, std::string_view>> failing;
    for (const engine::AssetReport& asset : report.assets) {
        if (asset.status == Status::Failed) failing.emplace(asset.name, asset.platform);
    }
    std::erase_if(failed_, [&](const auto& one) { return !failing.contains({one.first, one.second.report.platform}); });
    std::map<std::string_view, std::size_t> unreached;
    for (const auto& one : report.unreached) ++unreached[one.first];
    // What exists only on request has gone with the last one.
    std::unordered_set<std::string_view> gone;
    for (const engine::Asset& asset : catalog.assets) {
        const bool is_gone =
            asset.requested && unreached.contains(asset.name) && unreached[asset.name] == catalog.platforms.size();
        if (is_gone && gone.insert(asset.name).second) removed_.emplace_back(revision_, asset.name);
    }
    if (!gone.empty()) std::erase_if(entries_, [&](const Entry& entry) { return gone.contains(entry.row.name); });
    for (Entry& entry : entries_) {
        const auto found = unreached.find(entry.row.name);
        if (entry.row.type == "file" || (found != unreached.end() && found->second == catalog.platforms.size())) {
            entry.resting = State::NotConvertible;
        } else if (entry.resting == State::NotConvertible) {
            entry.resting = State::NoChange;
        }
        show(entry);
    }
}

void Board::rest() {
    const std::lock_guard lock(mutex_);
    for (Entry& entry : entries_) {
        if (!entry.queued) continue;
        entry.queued = entry.forced = false;
        show(entry);
    }
}

void Board::set_problem(std::optional<Diagnostic> problem) {
    const std::lock_guard lock(mutex_);
    if (problem != problem_) advance();
    problem_ = std::move(problem);
}

void Board::set_remarks(std::vector<Diagnostic> remarks) {
    const std::lock_guard lock(mutex_);
    if (remarks != remarks_) advance();
    remarks_ = std::move(remarks);
}

void Board::add_notice(Diagnostic notice) {
    const std::lock_guard lock(mutex_);
    if (std::ranges::count(notices_, notice) == 0) notices_.push_back(std::move(notice));
    advance();
}

std::vector<std::string> Board::running() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names(running_.size());
    std::ranges::transform(running_, names.begin(), &Running::name);
    return names;
}

std::optional<Board::Row> Board::find(std::string_view name) const {
    const std::lock_guard lock(mutex_);
    const auto found = std::ranges::lower_bound(entries_, name, {}, name_of);
    return found != entries_.end() && found->row.name == name ? std::optional(found->row) : std::nullopt;
}

std::uint64_t Board::for_each(const std::function<void(const Row&)>& visit) const {
    const std::lock_guard lock(mutex_);
    for (const Entry& entry : entries_) visit(entry.row);
    return revision_;
}

Board::Updates Board::updates(std::uint64_t since, std::chrono::milliseconds patience) const {
    std::unique_lock lock(mutex_);
    advanced_.wait_for(lock, patience, [&] { return revision_ != since || is_closed_; });

    Updates all{.revision = revision_,
                .reset = since < oldest_ || since > revision_,
                .running = running_,
                .finished = {finished_.begin(), finished_.end()},
                .problem = problem_,
                .notices = notices_};
    std::ranges::copy(remarks_, std::back_inserter(all.notices));
    for (const Entry& entry : entries_) {
        const bool waits = entry.row.state == State::Pending || entry.row.state == State::PendingForced;
        if (waits && ++all.queued <= longest_queue) all.queue.push_back(entry.row.name);
        if (!all.reset && entry.revision > since) all.rows.push_back(entry.row);
        all.reset |= all.rows.size() > most_changes;
    }
    if (all.reset) all.rows.clear();
    for (const auto& [revision, name] : removed_) {
        const bool is_back = std::ranges::binary_search(entries_, std::string_view(name), {}, name_of);
        if (!all.reset && revision > since && !is_back) all.removed.push_back(name);
    }

    std::vector<const Job*> failures;
    failures.reserve(failed_.size());
    for (const auto& one : failed_) failures.push_back(&one.second);
    std::ranges::sort(failures, std::greater(), &Job::ended);
    for (const Job* job : std::span(failures).first(std::min(failures.size(), most_jobs))) all.failed.push_back(*job);
    return all;
}

void Board::close() {
    const std::lock_guard lock(mutex_);
    is_closed_ = true;
    advanced_.notify_all();
}

} // namespace smelt::agent

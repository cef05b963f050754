#pragma once

#include "engine/catalog.hpp"
#include "engine/report.hpp"

#include <chrono>
#include <condition_variable>
#include <deque>

namespace smelt::agent {

enum class State : std::uint8_t {
    Unknown,
    Invalid,
    Pending,
    PendingForced,
    InProgress,
    Failed,
    NoChange,
    NotConvertible,
    Finished
};

const char* to_string(State state);

/// What people see of the agent: each asset's state, and the jobs. Any thread may call.
class Board {
public:
    struct Row {
        std::string name;
        std::string type;
        State state = State::Unknown;
        /// The revision at which its products last changed.
        std::uint64_t changed = 0;
    };

    struct Running {
        std::string name;
        std::string platform;
        std::chrono::steady_clock::time_point begun;
        double expected_seconds = 0;
    };

    struct Job {
        engine::AssetReport report;
        bool cancelled = false;
        double seconds = 0;
        std::chrono::system_clock::time_point ended = std::chrono::system_clock::now();
    };

    struct Updates {
        std::uint64_t revision = 0;
        bool reset = false;
        std::vector<Row> rows;
        std::vector<std::string> removed;
        std::size_t queued = 0;
        std::vector<std::string> queue;
        std::vector<Running> running;
        std::vector<Job> failed;
        std::vector<Job> finished;
        std::optional<Diagnostic> problem;
        std::vector<Diagnostic> notices;
    };

    /// Replaces the list. Those that were on it keep their states.
    void list(const engine::Catalog& catalog, std::span<const std::string> unmatched);

    /// Ends `unknown` for all but the held.
    void vouch(const std::function<bool(const std::string& name)>& is_held);

    void queue(std::span<const std::string> names, bool forced);
    void begin(const engine::Asset& asset, const std::string& platform, double expected_seconds);
    void end(const engine::AssetReport& report);
    void cancel(const std::string& name);

    /// After a build. A whole one also tells what is unused, and that no other asset fails.
    void conclude(const engine::Catalog& catalog, const engine::Report& report, bool is_whole);

    /// Nothing is pending any more.
    void rest();

    void set_problem(std::optional<Diagnostic> problem);
    void set_remarks(std::vector<Diagnostic> remarks);
    void add_notice(Diagnostic notice);

    std::vector<std::string> running() const;
    std::optional<Row> find(std::string_view name) const;

    /// Returns the revision.
    std::uint64_t for_each(const std::function<void(const Row&)>& visit) const;

    /// Waits, up to `patience`, for a revision after `since`.
    Updates updates(std::uint64_t since, std::chrono::milliseconds patience) const;

    /// Ends all waits, now and later.
    void close();

private:
    struct Entry {
        Row row;
        std::uint64_t revision = 0;
        /// Its state while it is neither queued, running nor failed.
        State resting = State::Unknown;
        bool queued = false;
        bool forced = false;
        bool invalid = false;
        bool is_only_checked = false;
    };

    Entry* entry_of(std::string_view name);
    void show(Entry& entry);
    std::uint64_t advance();
    std::optional<Running> take_running(const std::string& name, const std::string& platform);
    void log(Job job);

    mutable std::mutex mutex_;
    mutable std::condition_variable advanced_;
    /// Starts at the time, in microseconds, so that no earlier agent's revision passes for one of ours.
    std::uint64_t revision_ =
        std::chrono::duration_cast<std::chrono::microseconds>(std::chrono::system_clock::now().time_since_epoch())
            .count();
    /// Removals up to this revision are forgotten.
    std::uint64_t oldest_ = revision_;
    bool is_closed_ = false;
    /// Sorted by name.
    std::vector<Entry> entries_;
    std::deque<std::pair<std::uint64_t, std::string>> removed_;
    std::vector<Running> running_;
    /// By the asset's name.
    std::multimap<std::string, Job, std::less<>> failed_;
    std::deque<Job> finished_;
    std::optional<Diagnostic> problem_;
    std::vector<Diagnostic> remarks_;
    std::vector<Diagnostic> notices_;
};

} // namespace smelt::agent

#pragma once

#include "remote/server.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <optional>

namespace smelt::remote {

using Clock = std::chrono::steady_clock;

/// What a server did wrong. It is no std::exception, since it never fails an asset.
struct Trouble {
    enum class Kind {
        /// It may pass, so it is worth a few more tries.
        Passing,
        /// A refusal or a time-out.
        Lasting,
        /// One answer is wrong, and others may be right.
        Damaged,
        /// It refuses one upload, and may take smaller ones.
        TooLarge,
    };

    Kind kind = Kind::Lasting;
    /// A clause: "it refuses connections".
    std::string what;
};

/// Tells a slow link, which is worth waiting for, from one that has stalled or only drips.
class Pace {
public:
    /// Below this, compiling is quicker.
    static constexpr double least_bytes_per_second = 64 << 10;

    explicit Pace(Seconds timeout) : timeout_(timeout) {}

    /// From any thread.
    void add(std::size_t bytes);
    Clock::time_point deadline() const;

    /// After a silence that was to be expected.
    void restart();

    [[noreturn]] void give_up() const;

private:
    Seconds timeout_;
    Clock::time_point start_ = Clock::now();
    std::atomic<Clock::time_point> latest_ = start_;
    std::atomic<std::uint64_t> bytes_ = 0;
};

/// Whether a server is still worth asking, and the one warning that it gets in a build. Any thread may call.
class Health {
public:
    /// `role` starts the warning: "the team cache".
    Health(const Server& server, std::string role) : server_(server), role_(std::move(role)) {}

    bool is_up() const { return !is_down_; }

    /// Calls `work` until it succeeds, with longer pauses between tries. Throws Trouble after the last.
    template <typename Work>
    auto with_retries(const Work& work) {
        for (int tries = 0;; ++tries) {
            try {
                return work();
            } catch (const Trouble& trouble) {
                if (trouble.kind != Trouble::Kind::Passing || !pause_before_retry(tries)) throw;
            }
        }
    }

    /// Unless it is about one answer, the server is left alone from now on.
    void suffer(const Trouble& trouble);

    /// For a request that moved next to nothing. A slow average, for as long as the timeout, is trouble.
    void note_round_trip(Clock::time_point start);

    void warn(const std::string& clause);

    /// Ends all pauses, and says nothing.
    void abandon();

    /// Nothing if there is none, or it has been taken.
    std::optional<std::string> take_warning();

    /// For a process that outlives builds: a server that failed long ago gets another chance.
    void begin_build();

private:
    bool pause_before_retry(int tries);

    const Server& server_;
    std::string role_;
    std::atomic<bool> is_down_ = false;

    std::mutex mutex_;
    std::condition_variable went_down_;
    std::optional<std::string> warning_;
    std::optional<Clock::time_point> warned_at_;
    std::optional<Seconds> usual_round_trip_;
    std::optional<Clock::time_point> slow_since_;
};

} // namespace smelt::remote

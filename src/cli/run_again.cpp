// `smelt build` after a script has called run_again().

#include "cli/build.hpp"
#include "cli/json.hpp"
#include "cli/project_watch.hpp"
#include "os/enter_key.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"

#include <cstdio>

namespace smelt::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// One save is several events, and a checkout is many. A pass starts once they pause for this long.
constexpr auto quiet_time = 50ms;

/// It starts anyway after this long, even if a file is still open for writing.
constexpr auto longest_delay = 1s;

class Loop {
public:
    Loop(Invocation& invocation, std::string started_in)
        : invocation_(invocation), console_(invocation.console), started_in_(std::move(started_in)),
          watch_(os::working_folder()) {}

    int run(Pass pass, std::int64_t started_ns) {
        watch_.follow(std::move(*pass.interests), pass.status != exit_success, started_ns);
        for (;;) {
            if (std::fflush(stdout) != 0) return exit_failed;
            bool force = false;
            {
                // Not over the next pass, whose wait for the project's lock Ctrl-C must simply end.
                const os::InterruptTrap trap;
                try {
                    force = wait_for_reason();
                } catch (const os::Interrupted&) {
                    return exit_by_signal + os::interrupt_signal();
                }
            }
            if (const auto status = build_again(force)) return *status;
        }
    }

private:
    /// Returns the exit status, if that was the last pass.
    std::optional<int> build_again(bool force) {
        const std::int64_t started_ns = os::file_clock_ns();
        console_.forget_reports();
        try {
            // Without its script, this would be another project, or the one in the folder above.
            if (!os::find_file("", watch_.interests().script)) throw Error(Place{"smelt.lua"}, "the script has gone");
            os::set_working_folder(os::is_folder(started_in_) ? started_in_ : watch_.interests().root);
            Pass pass = build_pass(invocation_, force);
            if (!pass.interests) return pass.status;
            watch_.follow(std::move(*pass.interests), pass.status != exit_success, started_ns);
        } catch (const std::exception&) {
            const Diagnostic failure = current_failure();
            console_.report(failure);
            if (invocation_.arguments.json) print_json({{"error", to_json(failure)}});
            watch_.follow_broken(failure.place.file, started_ns);
        }
        return std::nullopt;
    }

    /// Returns whether the reason is Enter.
    bool wait_for_reason() {
        console_.say(console_.paint("Watching for changes. Enter rebuilds everything; Ctrl-C stops.", Color::Faint));
        std::set<std::string> unfinished;
        while (!note_changes(unfinished)) {
            if (enter_.wait(watch_.descriptor(), std::nullopt)) return true;
        }
        const auto latest = Clock::now() + longest_delay;
        for (auto changed = Clock::now();;) {
            const auto until = unfinished.empty() ? std::min<Clock::time_point>(changed + quiet_time, latest) : latest;
            const auto left = std::chrono::ceil<std::chrono::milliseconds>(until - Clock::now());
            if (left <= 0ms) return false;
            if (enter_.wait(watch_.descriptor(), left)) return true;
            if (note_changes(unfinished)) changed = Clock::now();
        }
    }

    /// Returns whether there were any, and keeps the list of files that are still being written.
    bool note_changes(std::set<std::string>& unfinished) {
        const os::Changes changes = watch_.take();
        if (changes.overflowed) console_.say("Too much changed at once to follow; checking everything.");
        if (changes.unwatched) {
            console_.report({Severity::Warning,
                             {*changes.unwatched},
                             "the system has no watches left, so changes here go unseen; raise "
                             "fs.inotify.max_user_watches with sysctl, and start again"});
        }
        for (const auto& [path, change] : changes.paths) {
            if (invocation_.arguments.verbose) console_.say(printable("noticed " + path));
            unfinished.erase(path);
            if (change.unfinished) unfinished.insert(path);
        }
        return changes.overflowed || !changes.paths.empty();
    }

    Invocation& invocation_;
    Console& console_;
    std::string started_in_;
    os::EnterKey enter_;
    ProjectWatch watch_;
};

} // namespace

int run_again(Invocation& invocation, Pass first, const std::string& started_in, std::int64_t started_ns) {
    return Loop(invocation, started_in).run(std::move(first), started_ns);
}

} // namespace smelt::cli

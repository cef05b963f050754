#include "agent/agent.hpp"
#include "cli/build.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "cli/progress.hpp"
#include "os/desktop.hpp"
#include "os/environment.hpp"
#include "os/interrupt.hpp"
#include "os/wakeup.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

/// Gives the console to one of the agent's threads at a time.
class AgentView {
public:
    explicit AgentView(Invocation& invocation)
        : console_(invocation.console),
          view_(console_, {invocation.arguments.verbose, false, invocation.arguments.platforms.size() > 1}) {}

    agent::Log log() {
        return {in_turn([this](const auto& asset, const auto& progress) { view_.add(asset, progress); }),
                in_turn([this](const Diagnostic& diagnostic) { console_.report(diagnostic); }),
                in_turn([this](const std::string& message) { console_.say(message); }),
                in_turn(std::bind_front(&AgentView::sum_up, this))};
    }

private:
    template <typename Show>
    struct InTurn {
        std::mutex& mutex;
        Show show;

        void operator()(const auto&... values) {
            const std::lock_guard lock(mutex);
            show(values...);
        }
    };

    template <typename Show>
    InTurn<Show> in_turn(Show show) {
        return {mutex_, std::move(show)};
    }

    void sum_up(const engine::Report& report, double seconds, bool is_first) {
        if (is_first || !report.removed.empty()) summarize(console_, report, false, seconds);
        if (is_first) console_.say(console_.paint("Watching for changes. Ctrl-C stops.", Color::Faint));
        console_.forget_reports();
    }

    std::mutex mutex_;
    Console& console_;
    ProgressView view_;
};

} // namespace

int run_watch(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    os::forget_consulted_variables();
    AgentView view(invocation);
    agent::Options options{enter_project(), arguments.platforms, arguments.assignments, invocation.jobs(),
                           arguments.poll};
    if (arguments.port >= 0) options.port = arguments.port;
    std::ranges::transform(arguments.listeners, std::back_inserter(options.listeners), os::parse_address);
    options.log = view.log();

    agent::Agent agent(std::move(options));
    const os::InterruptTrap trap;
    if (arguments.json) print_json({{"address", agent.address()}, {"port", agent.port()}, {"token", agent.token()}});
    if (!arguments.json) fmt::print("{}\n", agent.address());
    std::fflush(stdout);
    try {
        if (arguments.open) os::open_in_browser(agent.address());
    } catch (const Error& error) {
        view.log().diagnostic({Severity::Warning, {}, error.what()});
    }
    agent.run([] {
        const os::Wakeup nobody;
        while (os::interrupt_signal() == 0) nobody.wait(os::interrupt_descriptor());
    });
    return exit_success;
}

} // namespace smelt::cli

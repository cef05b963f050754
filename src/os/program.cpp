// A keeper stands between us and the program. As a subreaper it inherits every orphan below it, so that no process
// escapes by leaving its group or session.

#include "os/program.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "os/spawn.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstring>
#include <memory>

namespace smelt::os {
namespace {

using Kind = Ending::Kind;

/// The most that a pipe can be made to hold, unless the system's limit was raised.
constexpr std::size_t largest_pipe = 1 << 20;

/// Returns the system's reason if it fails.
int spawn(pid_t& id, const Launch& launch, const Descriptor& output, const Descriptor& errors) {
    Spawn spawn;
    spawn.pass(output.number(), STDOUT_FILENO);
    spawn.pass(errors.number(), STDERR_FILENO);
    spawn.open_nothing(STDIN_FILENO);
    // So that a prompt fails instead of waiting unseen.
    spawn.in_own_session();
    setenv("TMPDIR", launch.temporary_folder.c_str(), 1);
    // These may hold credentials, and what a tool prints is shown, stored and shared.
    for (const char* name : {"SMELT_REMOTE_TOKEN", "SMELT_REMOTE_HEADER", "SMELT_REMOTE_CACHE", "SMELT_REMOTE_EXECUTE"})
        unsetenv(name);
    return spawn.start(id, launch.command.front(), launch.command);
}

Ending wait_for(pid_t program, std::chrono::steady_clock::time_point deadline, const Descriptor& lifeline) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGCHLD);
    const Descriptor deaths(signalfd(-1, &signals, SFD_NONBLOCK));
    for (;;) {
        int status = 0;
        while (const pid_t ended = std::max(waitpid(-1, &status, WNOHANG), 0)) {
            if (ended == program) return ending_of(status);
        }
        const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
        if (left.count() <= 0) return {Kind::TimedOut};
        std::array<pollfd, 2> waits{{{lifeline.number(), POLLIN, 0}, {deaths.number(), POLLIN, 0}}};
        poll(waits.data(), waits.size(), static_cast<int>(std::min<std::int64_t>(left.count(), INT_MAX)));
        if (waits[0].revents != 0) return {Kind::Signalled, SIGKILL};
        signalfd_siginfo death{};
        while (read(deaths.number(), &death, sizeof death) > 0) {
        }
    }
}

/// Until it is waited for, a child keeps its number, so a signal to one of these can reach no stranger.
std::vector<pid_t> own_children() {
    std::vector<pid_t> children;
    siginfo_t info{};
    const auto is_child = [&](idtype_t type, pid_t id) {
        return waitid(type, id, &info, WEXITED | WNOHANG | WNOWAIT) == 0;
    };
    if (!is_child(P_ALL, 0)) return children;
    for (const FolderEntry& entry : list_folder("/proc")) {
        const auto id = static_cast<pid_t>(std::strtol(entry.name.c_str(), nullptr, 10));
        if (id > 0 && is_child(P_PID, id)) children.push_back(id);
    }
    return children;
}

/// Each generation's orphans become our children in turn.
void end_descendants() {
    for (;;) {
        std::vector<pid_t> children = own_children();
        std::erase_if(children, [](pid_t child) { return kill(child, SIGKILL) != 0; });
        if (children.empty()) return;
        for (const pid_t child : children) waitpid(child, nullptr, 0);
    }
}

Ending supervise(const Launch& launch, const Descriptor& output, const Descriptor& errors, const Descriptor& lifeline) {
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    std::signal(SIGCHLD, SIG_DFL); // NOLINT(cert-err33-c): it can't fail
    pid_t program = 0;
    if (const int failure = spawn(program, launch, output, errors)) return {Kind::NotStarted, failure};
    const Ending ending = wait_for(program, launch.deadline, lifeline);
    end_descendants();
    return ending;
}

} // namespace

Ending run_program(const Launch& launch, const ScratchFolder& scratch) {
    const Pipe output = make_pipe(), errors = make_pipe();
    Pipe verdict = make_pipe();
    const Keeper keeper(
        {output.writing.number(), errors.writing.number(), verdict.writing.number(), scratch.keeper().lifeline()},
        [&](const Descriptor& lifeline) {
            const Ending ending = supervise(launch, output.writing, errors.writing, lifeline);
            std::ignore = write(verdict.writing.number(), &ending, sizeof ending);
        });
    verdict.writing = Descriptor();

    // The keeper's word ends this, not the end of the output, which a process that we can't kill might hold open.
    std::array<pollfd, 4> waits{{{output.reading.number(), POLLIN, 0},
                                 {errors.reading.number(), POLLIN, 0},
                                 {verdict.reading.number(), POLLIN, 0},
                                 {interrupt_descriptor(), POLLIN, 0}}};
    const auto buffer = std::make_unique_for_overwrite<std::array<char, largest_pipe>>();
    const auto pass_on = [&](const Pipe& pipe, const Sink& sink) {
        const ssize_t size = read(pipe.reading.number(), buffer->data(), buffer->size());
        if (size > 0) sink({buffer->data(), static_cast<std::size_t>(size)});
    };
    for (const Pipe* pipe : {&output, &errors}) fcntl(pipe->reading.number(), F_SETFL, O_NONBLOCK);
    while (waits[2].revents == 0) {
        poll(waits.data(), waits.size(), -1);
        if (interrupt_signal() != 0) throw Interrupted{};
        pass_on(output, launch.output);
        pass_on(errors, launch.errors);
    }

    Ending ending{Kind::Signalled, SIGKILL}; // What stands if the keeper itself was killed.
    std::ignore = read(verdict.reading.number(), &ending, sizeof ending);
    if (ending.kind != Kind::NotStarted) return ending;
    errno = ending.number;
    throw_system_error("start", launch.command[0]);
}

Ending ending_of(int wait_status) {
    if (WIFEXITED(wait_status)) return {Kind::Exited, WEXITSTATUS(wait_status)};
    return {Kind::Signalled, WTERMSIG(wait_status)};
}

std::string to_string(Ending ending) {
    if (ending.kind == Kind::TimedOut) return "ran past its time limit";
    if (ending.kind == Kind::Exited) return fmt::format("exited with status {}", ending.number);
    const int signal = ending.number;
    if (signal == SIGKILL || signal == SIGTERM) return fmt::format("was killed (signal {})", signal);
    return fmt::format("crashed ({}, signal {})", fold_case(strsignal(signal)), signal);
}

} // namespace smelt::os

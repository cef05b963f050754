#include "os/process.hpp"

#include "os/environment.hpp"
#include "os/program.hpp"
#include "os/spawn.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace smelt::os {
namespace {

constexpr int first_passed_descriptor = 3;

} // namespace

Process::Process(std::vector<std::string> command, std::span<const Descriptor* const> passed) {
    Spawn spawn;
    spawn.pass(STDERR_FILENO, STDOUT_FILENO);
    // Copies above the target numbers, so that moving one into place can't overwrite another.
    std::vector<Descriptor> copies;
    for (const Descriptor* descriptor : passed) {
        const int target = first_passed_descriptor + static_cast<int>(copies.size());
        copies.emplace_back(fcntl(descriptor->number(), F_DUPFD_CLOEXEC, first_passed_descriptor + passed.size()));
        spawn.pass(copies.back().number(), target);
    }
    spawn.close_from(first_passed_descriptor + static_cast<int>(passed.size()));
    spawn.open_nothing(STDIN_FILENO);
    spawn.in_own_group();

    const std::string program = command.at(0);
    if (program == own_executable()) command[0] = program_invocation_name;
    if (spawn.start(id_, program, command) != 0) throw_system_error("start", command[0]);
}

bool Process::is_running() const {
    siginfo_t info{};
    return id_ != 0 && waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == 0;
}

std::string Process::end() {
    if (id_ == 0) return "has ended";
    // Until it is waited for, the process keeps its number, so this can reach no stranger.
    kill(-id_, SIGKILL);
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return to_string(ending_of(status));
}

Descriptor inherited_descriptor(int position) {
    fcntl(first_passed_descriptor + position, F_SETFD, FD_CLOEXEC);
    return Descriptor(first_passed_descriptor + position);
}

std::string own_executable() {
    return "/proc/self/exe";
}

void set_process_name(const char* name) {
    prctl(PR_SET_NAME, name);
}

std::optional<std::string> environment_variable(const char* name) {
    note_consulted(name);
    const char* value = std::getenv(name);
    return value && *value ? std::optional<std::string>(value) : std::nullopt;
}

std::optional<int> terminal_width() {
    winsize size{};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0) return std::nullopt;
    return size.ws_col > 0 ? size.ws_col : 80;
}

} // namespace smelt::os

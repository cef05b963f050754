#include "os/process.hpp"

#include "os/environment.hpp"
#include "os/program.hpp"

#include <fcntl.h>
#include <spawn.h>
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
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
    // Copies above the target numbers, so that moving one into place can't overwrite another.
    std::vector<Descriptor> copies;
    for (const Descriptor* descriptor : passed) {
        const int target = first_passed_descriptor + static_cast<int>(copies.size());
        copies.emplace_back(fcntl(descriptor->number(), F_DUPFD_CLOEXEC, first_passed_descriptor + passed.size()));
        posix_spawn_file_actions_adddup2(&actions, copies.back().number(), target);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, first_passed_descriptor + static_cast<int>(passed.size()));
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

    const std::string program = command.at(0);
    if (program == own_executable()) command[0] = program_invocation_name;
    std::vector<char*> arguments(command.size() + 1);
    for (std::size_t i = 0; i < command.size(); ++i) arguments[i] = command[i].data();
    const int failure = posix_spawn(&id_, program.c_str(), &actions, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    if (failure != 0) throw_system_error("start", command[0]);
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

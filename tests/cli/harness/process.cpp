#include "cli/harness/process.hpp"

#include "cli/harness/locations.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <poll.h>
#include <pty.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <utility>

namespace smelt::test {
namespace {

constexpr int patience_ms = 60'000;

Words environment_with(std::map<std::string, std::string> variables) {
    variables.insert({{"TERM", "xterm"},
                      {"NO_COLOR", ""},
                      {"SMELT_CACHE_DIR", ""},
                      {"SMELT_CACHE_MB", ""},
                      {"SMELT_REMOTE_CACHE", ""},
                      {"SMELT_REMOTE_EXECUTE", ""}});
    Words lines;
    for (char** line = environ; *line; ++line) {
        const std::string text = *line;
        if (!variables.contains(text.substr(0, text.find('=')))) lines.push_back(text);
    }
    for (const auto& [name, value] : variables) lines.push_back((name + '=').append(value));
    return lines;
}

std::vector<char*> pointers_to(Words& words) {
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) pointers[i] = words[i].data();
    return pointers;
}

/// The reading and the writing end of a pipe or a terminal.
std::array<int, 2> open_ends(int columns) {
    std::array<int, 2> ends{};
    const winsize size{24, static_cast<unsigned short>(columns)};
    if ((columns > 0 ? openpty(&ends[0], &ends[1], nullptr, nullptr, &size) : pipe(ends.data())) != 0) {
        throw std::runtime_error("can't open a pipe or a terminal");
    }
    for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
    return ends;
}

bool is_stopped(const std::string& process) {
    std::string number, name, state;
    std::ifstream("/proc/" + process + "/stat") >> number >> name >> state;
    return state == "T";
}

} // namespace

bool can_obey_permissions() {
    return geteuid() != 0 || prctl(PR_CAPBSET_READ, CAP_SETPCAP) == 1;
}

SmeltProcess::SmeltProcess(const std::string& folder, Words words, Launch launch) {
    if (launch.hold_worker) {
        launch.environment.insert({{"LD_PRELOAD", hold_worker_path}, {"HELD_WORKER_LINK", scratch_ / "worker"}});
    }
    words.insert(words.begin(), smelt_path);
    Words environment = environment_with(launch.environment);
    const auto arguments = pointers_to(words);
    const auto variables = pointers_to(environment);
    scratch_.write("out", "");
    const std::string out = launch.full_output ? "/dev/full" : scratch_ / "out";
    const auto ends = open_ends(launch.columns);

    id_ = fork();
    if (id_ == 0) {
        dup2(open(out.c_str(), O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        if (launch.obey_permissions) {
            for (const int right : {CAP_DAC_OVERRIDE, CAP_DAC_READ_SEARCH}) prctl(PR_CAPBSET_DROP, right);
        }
        if (chdir(folder.c_str()) == 0) execve(smelt_path, arguments.data(), variables.data());
        _exit(127);
    }
    close(ends[1]);
    errors_ = ends[0];
    if (id_ < 0) throw std::runtime_error("can't start smelt");
}

SmeltProcess::~SmeltProcess() {
    close(errors_);
    if (id_ == 0) return;
    send(SIGKILL);
    waitpid(id_, nullptr, 0);
}

bool SmeltProcess::read_more() {
    pollfd waiting{errors_, POLLIN};
    if (poll(&waiting, 1, patience_ms) == 0) throw std::runtime_error("smelt hangs after saying: " + err_);
    std::array<char, 4096> buffer{};
    const auto size = read(errors_, buffer.data(), buffer.size());
    if (size > 0) err_.append(buffer.data(), size);
    return size > 0;
}

void SmeltProcess::wait_for(std::string_view text) {
    while (err_.find(text) == err_.npos) {
        if (!read_more()) throw std::runtime_error("smelt ended early, saying: " + err_);
    }
}

int SmeltProcess::wait_for_held_worker() const {
    for (int waited = 0; waited < patience_ms; ++waited) {
        std::error_code not_yet;
        const std::string worker = std::filesystem::read_symlink(scratch_ / "worker", not_yet);
        if (!not_yet && is_stopped(worker)) return std::stoi(worker);
        usleep(1000);
    }
    throw std::runtime_error("smelt started no worker");
}

void SmeltProcess::send(int signal) const {
    if (id_ > 0) kill(id_, signal);
}

Result SmeltProcess::finish() {
    while (read_more()) {
    }
    int status = 0;
    waitpid(std::exchange(id_, 0), &status, 0);
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), scratch_.read("out"), err_};
}

} // namespace smelt::test

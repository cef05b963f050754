#include "os/keeper.hpp"

#include "os/process.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

namespace smelt::os {
namespace {

void close_all_but(std::vector<int> kept) {
    std::ranges::sort(kept);
    int next = STDERR_FILENO + 1;
    for (const int number : kept) {
        for (; next < number; ++next) close(next);
        next = std::max(next, number + 1);
    }
    closefrom(next);
}

} // namespace

Pipe make_pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("make", "a pipe");
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Keeper::Keeper(std::vector<int> kept, const std::function<void(const Descriptor&)>& work) {
    Pipe pipe = make_pipe();
    id_ = fork();
    if (id_ < 0) throw_system_error("start", "smelt-keeper");
    // Both sides do this, so that it has happened whichever runs first.
    setpgid(id_, id_);
    if (id_ != 0) {
        lifeline_ = std::move(pipe.writing);
        return;
    }

    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, nullptr);
    set_process_name("smelt-keeper");
    kept.push_back(pipe.reading.number());
    close_all_but(std::move(kept));
    try {
        work(pipe.reading);
    } catch (...) {
        _exit(EXIT_FAILURE); // The copy must never return into its parent's code.
    }
    _exit(EXIT_SUCCESS);
}

Keeper::~Keeper() {
    lifeline_ = Descriptor();
    waitpid(id_, nullptr, 0);
}

} // namespace smelt::os

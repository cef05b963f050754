#include "os/desktop.hpp"

#include "base/error.hpp"
#include "os/descriptor.hpp"
#include "os/folders.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

namespace smelt::os {

void open_in_browser(const std::string& address) {
    auto opener = find_program("", "wslview");
    if (!opener) opener = find_program("", "xdg-open");
    if (!opener) throw Error("there is no xdg-open to start a browser with", "open the address yourself");

    // The browser must outlive our Ctrl-C, and hold neither our locks nor our output.
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int stream : {0, 1, 2}) posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF);

    std::string argument = address;
    const std::array<char*, 3> words{opener->data(), argument.data(), nullptr};
    pid_t id = 0;
    const int failure = posix_spawn(&id, words[0], &actions, &attributes, words.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    errno = failure;
    if (failure != 0) throw_system_error("start", *opener);
    std::thread([id] { waitpid(id, nullptr, 0); }).detach();
}

} // namespace smelt::os

#pragma once

#include <spawn.h>

#include <string>
#include <vector>

namespace smelt::os {

/// How to start a program. Descriptors are arranged in the order of the calls.
class Spawn {
public:
    Spawn();
    Spawn(const Spawn&) = delete;
    ~Spawn();

    void pass(int ours, int theirs) { posix_spawn_file_actions_adddup2(&actions_, ours, theirs); }
    void open_nothing(int theirs);
    void close_from(int theirs) { posix_spawn_file_actions_addclosefrom_np(&actions_, theirs); }

    /// Out of the reach of the terminal's Ctrl-C.
    void in_own_group() { posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETPGROUP); }

    /// With no terminal at all, and none of our signal settings.
    void in_own_session();

    /// Returns the system's reason if it fails, which is then in errno too. `words` start with its name.
    int start(pid_t& id, const std::string& path, std::vector<std::string> words);

private:
    posix_spawn_file_actions_t actions_;
    posix_spawnattr_t attributes_;
};

} // namespace smelt::os

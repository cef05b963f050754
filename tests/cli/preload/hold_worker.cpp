// Preloaded into smelt, this stops its first worker process before that can answer. A test then acts in the middle of
// a build without racing it. The link that HELD_WORKER_LINK names gets the worker's process number as its target.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>

[[gnu::constructor]] static void hold_first_worker(int argc, char** argv) {
    const char* link = std::getenv("HELD_WORKER_LINK");
    if (!link || argc != 2 || std::string_view(argv[1]) != "--worker") return;
    if (symlink(std::to_string(getpid()).c_str(), link) == 0) std::raise(SIGSTOP);
}

#include "os/desktop.hpp"

#include "base/error.hpp"
#include "os/descriptor.hpp"
#include "os/folders.hpp"
#include "os/spawn.hpp"

#include <sys/wait.h>

#include <thread>

namespace smelt::os {

void open_in_browser(const std::string& address) {
    auto opener = find_program("", "wslview");
    if (!opener) opener = find_program("", "xdg-open");
    if (!opener) throw Error("there is no xdg-open to start a browser with", "open the address yourself");

    // The browser must outlive our Ctrl-C, and hold neither our locks nor our output.
    Spawn spawn;
    for (const int stream : {0, 1, 2}) spawn.open_nothing(stream);
    spawn.close_from(3);
    spawn.in_own_session();
    pid_t id = 0;
    if (spawn.start(id, *opener, {*opener, address}) != 0) throw_system_error("start", *opener);
    std::thread([id] { waitpid(id, nullptr, 0); }).detach();
}

} // namespace smelt::os

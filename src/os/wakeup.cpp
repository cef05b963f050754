#include "os/wakeup.hpp"

#include <poll.h>
#include <sys/eventfd.h>

#include <array>

namespace smelt::os {

Wakeup::Wakeup() : bell_(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    if (!bell_) throw_system_error("make", "an event");
}

void Wakeup::ring() const {
    eventfd_write(bell_.number(), 1);
}

void Wakeup::wait(int descriptor, std::optional<std::chrono::milliseconds> time) const {
    std::array waits{pollfd{bell_.number(), POLLIN}, pollfd{descriptor, POLLIN}};
    poll(waits.data(), waits.size(), time ? static_cast<int>(time->count()) : -1);
    eventfd_t rings = 0;
    eventfd_read(bell_.number(), &rings);
}

} // namespace smelt::os

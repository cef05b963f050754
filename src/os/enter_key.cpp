#include "os/enter_key.hpp"

#include "os/interrupt.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>

namespace smelt::os {
namespace {

/// A background job that read its terminal would be stopped.
bool is_background_job() {
    const pid_t foreground = tcgetpgrp(STDIN_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

/// Nothing tells a job that it has been brought to the foreground, so it looks this often.
constexpr int background_interval_ms = 1000;

} // namespace

EnterKey::EnterKey() : has_input_(fcntl(STDIN_FILENO, F_GETFD) >= 0) {}

bool EnterKey::wait(const Descriptor& other, std::optional<std::chrono::milliseconds> patience) {
    const bool in_background = has_input_ && is_background_job();
    std::array<pollfd, 3> waits{{{has_input_ && !in_background ? STDIN_FILENO : -1, POLLIN, 0},
                                 {other.number(), POLLIN, 0},
                                 {interrupt_descriptor(), POLLIN, 0}}};
    const int longest = in_background ? background_interval_ms : -1;
    poll(waits.data(), waits.size(), patience ? static_cast<int>(patience->count()) : longest);
    if (interrupt_signal() != 0) throw Interrupted{};
    return waits[0].revents != 0 && !is_background_job() && read_input();
}

bool EnterKey::read_input() {
    std::array<char, 4096> typed{};
    const ssize_t size = read(STDIN_FILENO, typed.data(), typed.size());
    // After Ctrl-D, a terminal still takes input.
    if (size < 0 || (size == 0 && !isatty(STDIN_FILENO))) has_input_ = false;
    return size > 0 && std::string_view(typed.data(), size).find('\n') != std::string_view::npos;
}

} // namespace smelt::os

#include "os/interrupt.hpp"

#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>

namespace smelt::os {
namespace {

constexpr std::array trapped_signals{SIGINT, SIGTERM, SIGHUP};

std::array<struct sigaction, trapped_signals.size()> former_actions;
std::atomic<int> caught_signal = 0;
std::atomic<int> event = -1;
std::mutex traps_mutex;
int living_traps = 0;

void note_signal(int signal) {
    caught_signal = signal;
    eventfd_write(event, 1); // NOLINT(bugprone-signal-handler): it is a plain write()
}

} // namespace

InterruptTrap::InterruptTrap() {
    const std::lock_guard lock(traps_mutex);
    if (living_traps++ > 0) return;
    event = eventfd(0, EFD_CLOEXEC);
    struct sigaction action{};
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART | SA_RESETHAND;
    for (std::size_t i = 0; i < trapped_signals.size(); ++i) {
        sigaction(trapped_signals[i], nullptr, &former_actions[i]);
        const bool under_nohup = trapped_signals[i] == SIGHUP && former_actions[i].sa_handler == SIG_IGN;
        if (!under_nohup) sigaction(trapped_signals[i], &action, nullptr);
    }
}

InterruptTrap::~InterruptTrap() {
    const std::lock_guard lock(traps_mutex);
    if (--living_traps > 0) return;
    for (std::size_t i = 0; i < trapped_signals.size(); ++i) sigaction(trapped_signals[i], &former_actions[i], nullptr);
    close(event.exchange(-1));
    caught_signal = 0;
}

void ignore_broken_pipes() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
}

int interrupt_signal() {
    return caught_signal;
}

int interrupt_descriptor() {
    return event;
}

} // namespace smelt::os

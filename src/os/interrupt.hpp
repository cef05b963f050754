#pragma once

namespace smelt::os {

/// Thrown by waits that an interrupt cut short. It is no std::exception, so that nothing reports it as a failure.
struct Interrupted {};

/// While this lives, Ctrl-C, a hang-up or a request to terminate asks the process to stop instead of ending it.
/// The same signal a second time ends it.
class InterruptTrap {
public:
    InterruptTrap();
    InterruptTrap(const InterruptTrap&) = delete;
    InterruptTrap& operator=(const InterruptTrap&) = delete;
    ~InterruptTrap();
};

/// Makes this thread's writes to a closed socket fail, instead of ending the process.
void ignore_broken_pipes();

/// The signal that the living trap has caught, or zero.
int interrupt_signal();

/// A descriptor that is readable once an interrupt has come, or -1 without a trap.
int interrupt_descriptor();

} // namespace smelt::os

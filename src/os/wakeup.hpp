#pragma once

#include "os/descriptor.hpp"

#include <chrono>
#include <optional>

namespace smelt::os {

/// Lets one thread wait for a descriptor, and for others to want its attention.
class Wakeup {
public:
    Wakeup();

    void ring() const;

    /// Until it rings, `descriptor` is readable, or the time is up. A negative descriptor is none.
    void wait(int descriptor, std::optional<std::chrono::milliseconds> time = {}) const;

private:
    Descriptor bell_;
};

} // namespace smelt::os

#pragma once

#include "os/descriptor.hpp"

#include <chrono>
#include <optional>

namespace smelt::os {

/// Standard input, as far as Enter goes. Make it before opening anything that could take a closed input's number.
class EnterKey {
public:
    EnterKey();

    /// Sleeps until `other` is readable, Enter is pressed or `patience` is over, or a little less.
    /// Returns whether Enter was pressed. Throws Interrupted.
    bool wait(const Descriptor& other, std::optional<std::chrono::milliseconds> patience);

private:
    bool read_input();

    bool has_input_;
};

} // namespace smelt::os

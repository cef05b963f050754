#pragma once

#include "os/descriptor.hpp"

#include <functional>
#include <vector>

namespace smelt::os {

struct Pipe {
    Descriptor reading;
    Descriptor writing;
};

/// No program inherits either end.
Pipe make_pipe();

/// A copy of this process that tidies up after it, even if it is killed. The copy is outside our process group, takes
/// no signals, and has only the standard descriptors and those in `kept`.
class Keeper {
public:
    /// `work` runs in the copy. Its argument becomes readable when this object or this process ends.
    Keeper(std::vector<int> kept, const std::function<void(const Descriptor& lifeline)>& work);
    Keeper(const Keeper&) = delete;
    Keeper& operator=(const Keeper&) = delete;

    /// Waits for `work` to return.
    ~Keeper();

    /// Another keeper that keeps this descriptor makes this one wait for it too.
    int lifeline() const { return lifeline_.number(); }

private:
    Descriptor lifeline_;
    int id_ = 0;
};

} // namespace smelt::os

#pragma once

#include "agent/options.hpp"

#include <memory>

namespace smelt::agent {

/// Keeps the project whose root is the working folder built, and serves its API and its browser.
class Agent {
public:
    /// Throws Error if the project can't be read, has an agent already, or the port is taken.
    explicit Agent(Options options);
    ~Agent();

    /// With the token.
    std::string address() const;
    int port() const;
    const std::string& token() const;

    /// Builds until `wait` returns or throws. The caller has set an interrupt trap.
    void run(const std::function<void()>& wait);

    /// Since its start, or its last request.
    std::chrono::steady_clock::duration unattended_for() const;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace smelt::agent

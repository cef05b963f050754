#pragma once

#include "engine/report.hpp"
#include "os/socket.hpp"

#include <functional>
#include <optional>

namespace smelt::agent {

/// For a terminal. Any thread may call these.
struct Log {
    std::function<void(const engine::AssetReport&, const engine::Progress&)> asset;
    std::function<void(const Diagnostic&)> diagnostic;
    std::function<void(const std::string&)> message;
    /// After a build; `is_first` for the check of everything at the start.
    std::function<void(const engine::Report&, double seconds, bool is_first)> summary;
};

struct Options {
    /// As in front::Opening.
    std::string started_in;
    std::vector<std::string> platforms;
    std::vector<std::string> assignments;

    int jobs = 1;
    bool poll = false;
    /// Zero for any. Without it, the last one, if that is free.
    std::optional<int> port;
    std::vector<os::Address> listeners;
    Log log;
};

} // namespace smelt::agent

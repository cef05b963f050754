#pragma once

#include "cli/console.hpp"
#include "engine/report.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace smelt::cli {

/// Shows a build as it runs: a bar with a time estimate on a terminal, a line for each asset in a pipe.
class ProgressView {
public:
    struct Style {
        bool verbose = false;
        bool dry_run = false;
        bool names_platforms = false;
    };

    ProgressView(Console& console, Style style) : console_(console), style_(style) {}
    ~ProgressView();

    void start(const engine::Progress& progress);
    void add(const engine::AssetReport& asset, const engine::Progress& progress);

private:
    using Clock = std::chrono::steady_clock;

    void draw();

    Console& console_;
    Style style_;
    std::mutex mutex_;
    engine::Progress progress_;
    std::string last_name_;
    Clock::time_point started_ = Clock::now();
    Clock::time_point last_advance_ = started_;
    std::jthread ticker_;
};

/// "0.42 s", "3 min 05 s".
std::string describe_duration(double seconds);

} // namespace smelt::cli

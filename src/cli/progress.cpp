#include "cli/progress.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace smelt::cli {
namespace {

using engine::Status;

constexpr std::chrono::milliseconds redraw_interval(100);
constexpr int bar_columns = 24;

/// After an edit, a person wants to see what was rebuilt and why; in a big build, only how far it is.
constexpr std::size_t few_assets = 10;

/// The end of `text`, in at most `bytes` bytes and whole characters.
std::string_view tail(std::string_view text, std::size_t bytes) {
    text.remove_prefix(text.size() - std::min(text.size(), bytes));
    while (!text.empty() && (text.front() & 0xc0) == 0x80) text.remove_prefix(1);
    return text;
}

std::string repeated(std::string_view text, int times) {
    std::string all;
    for (int i = 0; i < times; ++i) all += text;
    return all;
}

} // namespace

ProgressView::~ProgressView() {
    ticker_ = {};
    console_.show_status("");
}

void ProgressView::start(const engine::Progress& progress) {
    progress_ = progress;
    started_ = last_advance_ = Clock::now();
    if (!console_.width() || progress.total == 0 || style_.dry_run) return;
    ticker_ = std::jthread([this](const std::stop_token& stop) {
        std::condition_variable_any stopped;
        std::unique_lock lock(mutex_);
        do {
            draw();
        } while (!stopped.wait_for(lock, stop, redraw_interval, [&] { return stop.stop_requested(); }));
    });
}

void ProgressView::add(const engine::AssetReport& asset, const engine::Progress& progress) {
    const std::lock_guard lock(mutex_);
    progress_ = progress;
    last_advance_ = Clock::now();
    last_name_ = printable(asset.name);

    const bool wants_lines = style_.verbose || style_.dry_run || !console_.width() || progress.total <= few_assets;
    if (asset.status != Status::Fresh && wants_lines) {
        constexpr std::array colors{Color::Plain, Color::Cyan, Color::Green, Color::Red};
        constexpr std::array predictions{"", "would restore", "would build", "would fail"};
        const auto index = static_cast<std::size_t>(asset.status);
        std::string details = asset.reason;
        if (style_.verbose && !asset.products.empty()) details += "; gives " + join(asset.products, ", ");
        console_.say(fmt::format(
            "[{}/{}] {} {}{} {}", progress.done, progress.total,
            console_.paint(style_.dry_run ? predictions.at(index) : to_string(asset.status), colors.at(index)),
            last_name_, style_.names_platforms ? " for " + asset.platform : "",
            console_.paint('(' + details + ')', Color::Faint)));
    }
    for (const Diagnostic& diagnostic : asset.diagnostics) console_.report(diagnostic);
}

void ProgressView::draw() {
    const auto seconds_until = [&](Clock::time_point time) {
        return std::chrono::duration<double>(time - started_).count();
    };
    std::string text = fmt::format(" {}/{}", progress_.done, progress_.total);
    if (progress_.fraction > 0) {
        const double left = seconds_until(last_advance_) / progress_.fraction - seconds_until(Clock::now());
        text += fmt::format(", about {} left",
                            left < 60 ? fmt::format("{:.0f} s", std::max(1.0, left)) : describe_duration(left));
    }
    // The line must not wrap, or it couldn't be erased.
    const int room = *console_.width() - 1 - static_cast<int>(text.size());
    if (room < 0) return;
    const int columns = std::min(bar_columns, room);
    const int filled = std::clamp(static_cast<int>(std::lround(progress_.fraction * columns)), 0, columns);
    if (room > columns + 2) text += fmt::format("  {}", tail(last_name_, room - columns - 2));
    console_.show_status(console_.paint(repeated("█", filled), Color::Green) +
                         console_.paint(repeated("░", columns - filled), Color::Faint) + text);
}

std::string describe_duration(double seconds) {
    if (seconds < 60) return fmt::format("{:.2f} s", seconds);
    const auto whole = std::lround(seconds);
    return fmt::format("{} min {:02} s", whole / 60, whole % 60);
}

} // namespace smelt::cli

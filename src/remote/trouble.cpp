#include "remote/trouble.hpp"

#include "os/interrupt.hpp"

#include <fmt/core.h>

#include <random>
#include <utility>

namespace smelt::remote {
namespace {

using namespace std::chrono_literals;

constexpr auto first_pause = 100ms;
constexpr auto longest_pause = 2000ms;
constexpr auto second_chance_after = 2min;

/// Of the timeout. Round trips that take longer cost more than they save.
constexpr double slow_share = 0.1;
/// In the average, so that a quick answer now and then doesn't excuse the rest.
constexpr double newest_weight = 1.0 / 16;

} // namespace

void Pace::add(std::size_t bytes) {
    bytes_ += bytes;
    latest_ = Clock::now();
}

void Pace::restart() {
    latest_ = start_ = Clock::now();
    bytes_ = 0;
}

Clock::time_point Pace::deadline() const {
    const Seconds earned(static_cast<double>(bytes_) / least_bytes_per_second);
    return std::min(latest_.load(), start_ + std::chrono::ceil<Clock::duration>(earned)) +
           std::chrono::ceil<Clock::duration>(timeout_);
}

void Pace::give_up() const {
    throw Trouble{Trouble::Kind::Lasting,
                  bytes_ == 0 ? fmt::format("it didn't answer in {} s", timeout_.count()) : "a transfer stalled"};
}

bool Health::pause_before_retry(int tries) {
    if (tries >= server_.retries) return false;
    // Spread out, so that a studio's machines don't all come back at once.
    const auto pause = std::min(first_pause * (1 << tries), longest_pause) * (75 + std::random_device()() % 50) / 100;
    std::unique_lock lock(mutex_);
    went_down_.wait_for(lock, pause, [&] { return is_down_.load(); });
    if (os::interrupt_signal() != 0) throw os::Interrupted{};
    return !is_down_;
}

void Health::suffer(const Trouble& trouble) {
    const std::string what = server_.discreet(trouble.what);
    if (trouble.kind == Trouble::Kind::Damaged)
        return warn(fmt::format("gave a result that was rejected, as {}; that is compiled here", what));
    if (is_up()) warn(fmt::format("is left out, as {}", what));
    abandon();
}

void Health::note_round_trip(Clock::time_point start) {
    const auto now = Clock::now();
    const Seconds taken = now - start;
    std::unique_lock lock(mutex_);
    const Seconds before = usual_round_trip_.value_or(taken), usual = before + (taken - before) * newest_weight;
    usual_round_trip_ = usual;
    slow_since_ = usual < server_.timeout * slow_share ? std::nullopt : std::optional(slow_since_.value_or(start));
    if (!slow_since_ || now - *slow_since_ < server_.timeout) return;
    lock.unlock();
    suffer({Trouble::Kind::Lasting, fmt::format("it takes {:.1f} s to answer", usual.count())});
}

void Health::warn(const std::string& clause) {
    const std::lock_guard lock(mutex_);
    if (warned_at_) return;
    warned_at_ = Clock::now();
    warning_ = fmt::format("{} at {} {}", role_, server_.shown, clause);
}

void Health::abandon() {
    const std::lock_guard lock(mutex_);
    is_down_ = true;
    went_down_.notify_all();
}

std::optional<std::string> Health::take_warning() {
    const std::lock_guard lock(mutex_);
    return std::exchange(warning_, std::nullopt);
}

void Health::begin_build() {
    const std::lock_guard lock(mutex_);
    usual_round_trip_.reset();
    slow_since_.reset();
    if (!warned_at_ || Clock::now() - *warned_at_ < second_chance_after) return;
    warned_at_.reset();
    is_down_ = false;
}

} // namespace smelt::remote

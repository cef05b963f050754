#include "engine/scheduler.hpp"

#include "os/interrupt.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace smelt::engine {

bool Scheduler::Queued::operator<(const Queued& other) const {
    return std::tie(urgency, task.continues, task.cost.seconds, other.sequence) <
           std::tie(other.urgency, other.task.continues, other.task.cost.seconds, sequence);
}

Scheduler::Scheduler(int slots, std::uint64_t memory_budget, ExecutorFactory make_executor)
    : memory_budget_(memory_budget), make_executor_(std::move(make_executor)), executors_(slots) {}

void Scheduler::submit(Task task) {
    const std::lock_guard lock(mutex_);
    const auto hurried = urgencies_.find(task.owner);
    queue_.push_back({std::move(task), submitted_++, hurried == urgencies_.end() ? 0 : hurried->second});
    std::push_heap(queue_.begin(), queue_.end());
    changed_.notify_one();
}

void Scheduler::hurry(std::span<const std::size_t> owners) {
    const std::lock_guard lock(mutex_);
    ++latest_urgency_;
    for (const std::size_t owner : owners) urgencies_[owner] = latest_urgency_;
    reorder();
}

void Scheduler::pass_hurry(std::size_t owner, std::size_t needed) {
    const std::lock_guard lock(mutex_);
    if (!urgencies_.contains(owner)) return;
    const std::uint64_t urgency = urgencies_[owner];
    if (std::exchange(urgencies_[needed], std::max(urgency, urgencies_[needed])) >= urgency) return;
    reorder();
}

void Scheduler::reorder() {
    for (Queued& queued : queue_) {
        if (const auto hurried = urgencies_.find(queued.task.owner); hurried != urgencies_.end())
            queued.urgency = hurried->second;
    }
    std::make_heap(queue_.begin(), queue_.end());
    changed_.notify_all();
}

bool Scheduler::while_open(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (is_closed_ || failure_) return false;
    ++holds_;
    lock.unlock();
    work();
    lock.lock();
    --holds_;
    changed_.notify_all();
    return true;
}

void Scheduler::stop() {
    const std::lock_guard lock(mutex_);
    if (!failure_ && !is_closed_) failure_ = std::make_exception_ptr(os::Interrupted{});
    changed_.notify_all();
}

void Scheduler::run() {
    {
        const std::lock_guard lock(mutex_);
        is_closed_ = queue_.empty() && holds_ == 0;
        if (is_closed_) return;
    }
    for (auto& executor : executors_) executor = make_executor_();
    {
        std::vector<std::jthread> threads;
        for (std::size_t slot = 1; slot < executors_.size(); ++slot) threads.emplace_back(&Scheduler::work, this, slot);
        work(0);
    }
    for (auto& executor : executors_) executor.reset();
    if (failure_) std::rethrow_exception(failure_);
}

bool Scheduler::next_fits() const {
    return !queue_.empty() && (running_.empty() || memory_in_use_ + queue_.front().task.cost.memory <= memory_budget_);
}

void Scheduler::lend_threads() {
    const std::size_t threads = next_fits() ? running_.size() : executors_.size();
    for (std::size_t i = 0; i < running_.size(); ++i) {
        const std::size_t share = threads / running_.size() + (i < threads % running_.size() ? 1 : 0);
        executors_[running_[i]]->set_threads(static_cast<int>(share));
    }
}

void Scheduler::work(std::size_t slot) {
    std::unique_lock lock(mutex_);
    for (;;) {
        changed_.wait(lock, [&] { return failure_ || next_fits() || (running_.empty() && holds_ == 0); });
        is_closed_ = failure_ || queue_.empty();
        if (is_closed_) break;

        std::pop_heap(queue_.begin(), queue_.end());
        const Task task = std::move(queue_.back().task);
        queue_.pop_back();
        running_.push_back(slot);
        memory_in_use_ += task.cost.memory;
        lend_threads();
        if (next_fits()) changed_.notify_one();

        lock.unlock();
        std::exception_ptr failure;
        try {
            if (os::interrupt_signal() != 0) throw os::Interrupted{};
            task.run(*executors_[slot]);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();

        if (!failure_) failure_ = failure;
        std::erase(running_, slot);
        memory_in_use_ -= task.cost.memory;
        lend_threads();
    }
    changed_.notify_all();
}

} // namespace smelt::engine

#include "engine/scheduler.hpp"

#include "os/interrupt.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace smelt::engine {
namespace {

constexpr std::array all_crews{Crew::Local, Crew::Farm, Crew::Lookout};

/// The other crews hold only the bytes that go in and come out.
std::uint64_t memory_for(Crew crew, const Cost& cost) {
    return crew == Crew::Local ? cost.memory : cost.memory / 4;
}

} // namespace

bool Scheduler::Queued::operator<(const Queued& other) const {
    return std::tie(urgency, task.continues, task.cost.seconds, other.sequence) <
           std::tie(other.urgency, other.task.continues, other.task.cost.seconds, sequence);
}

Scheduler::Scheduler(int slots, std::uint64_t memory_budget, ExecutorFactory make_executor)
    : memory_budget_(memory_budget) {
    hire(Crew::Local, slots, std::move(make_executor));
}

void Scheduler::hire(Crew crew, int slots, ExecutorFactory make_executor) {
    slots_of(crew).make_executor = std::move(make_executor);
    slots_of(crew).executors.resize(slots);
}

void Scheduler::submit(Task task) {
    const std::lock_guard lock(mutex_);
    const auto hurried = urgencies_.find(task.owner);
    Queue& queue = queue_of(task.lane);
    queue.push_back({std::move(task), submitted_++, hurried == urgencies_.end() ? 0 : hurried->second});
    std::push_heap(queue.begin(), queue.end());
    wake_takers();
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
    for (Queue& queue : queues_) {
        for (Queued& queued : queue) {
            if (const auto hurried = urgencies_.find(queued.task.owner); hurried != urgencies_.end())
                queued.urgency = hurried->second;
        }
        std::make_heap(queue.begin(), queue.end());
    }
    wake_takers();
}

bool Scheduler::while_open(const std::function<void()>& work) {
    std::unique_lock lock(mutex_);
    if (is_closed_ || failure_) return false;
    ++holds_;
    lock.unlock();
    work();
    lock.lock();
    --holds_;
    wake_all();
    return true;
}

void Scheduler::stop() {
    const std::lock_guard lock(mutex_);
    if (!failure_ && !is_closed_) failure_ = std::make_exception_ptr(os::Interrupted{});
    wake_all();
}

void Scheduler::run() {
    {
        const std::lock_guard lock(mutex_);
        is_closed_ = is_done();
        if (is_closed_) return;
        for (Slots& slots : crews_) std::ranges::generate(slots.executors, slots.make_executor);
    }
    {
        std::vector<std::jthread> threads;
        for (const Crew crew : all_crews) {
            for (std::size_t slot = crew == Crew::Local ? 1 : 0; slot < slots_of(crew).executors.size(); ++slot)
                threads.emplace_back(&Scheduler::work, this, crew, slot);
        }
        work(Crew::Local, 0);
    }
    for (Slots& slots : crews_) std::ranges::fill(slots.executors, nullptr);
    if (failure_) std::rethrow_exception(failure_);
}

Scheduler::Queue* Scheduler::next_for(Crew crew) {
    const Slots& slots = slots_of(crew);
    if (slots.running.size() == slots.executors.size()) return nullptr;
    Queue *best = &queue_of(static_cast<Lane>(crew)), &shared = queue_of(Lane::Either);
    const bool shares = !shared.empty() && (crew == Crew::Local || (crew == Crew::Farm && !next_for(Crew::Local)));
    if (shares && (best->empty() || best->front() < shared.front())) best = &shared;
    if (best->empty()) return nullptr;
    const bool fits = slots.memory_in_use + memory_for(crew, best->front().task.cost) <= memory_budget_;
    return fits || slots.running.empty() ? best : nullptr;
}

bool Scheduler::is_done() const {
    return holds_ == 0 && std::ranges::all_of(queues_, &Queue::empty) &&
           std::ranges::all_of(crews_, [](const Slots& slots) { return slots.running.empty(); });
}

void Scheduler::wake_takers() {
    for (const Crew crew : all_crews) {
        if (next_for(crew)) slots_of(crew).changed.notify_one();
    }
}

void Scheduler::wake_all() {
    for (Slots& slots : crews_) slots.changed.notify_all();
}

void Scheduler::lend_threads() {
    const Slots& local = slots_of(Crew::Local);
    const std::size_t busy = local.running.size(), threads = next_for(Crew::Local) ? busy : local.executors.size();
    for (std::size_t i = 0; i < busy; ++i)
        local.executors[local.running[i]]->set_threads(static_cast<int>(threads / busy + (i < threads % busy ? 1 : 0)));

    // To the farm, a thread is an offer to take its action over. The latest to start have the least to lose.
    const Slots& farm = slots_of(Crew::Farm);
    const bool has_work = !queue_of(Lane::Local).empty() || !queue_of(Lane::Either).empty();
    const std::size_t idle = has_work ? 0 : local.executors.size() - busy;
    for (std::size_t i = 0; i < farm.running.size(); ++i)
        farm.executors[farm.running[i]]->set_threads(farm.running.size() - i <= idle ? 1 : 0);
}

void Scheduler::work(Crew crew, std::size_t slot) {
    Slots& slots = slots_of(crew);
    std::unique_lock lock(mutex_);
    for (;;) {
        slots.changed.wait(lock, [&] { return failure_ || next_for(crew) || is_done(); });
        is_closed_ = failure_ || is_done();
        if (is_closed_) break;

        Queue& queue = *next_for(crew);
        std::pop_heap(queue.begin(), queue.end());
        const Task task = std::move(queue.back().task);
        queue.pop_back();
        slots.running.push_back(slot);
        slots.memory_in_use += memory_for(crew, task.cost);
        lend_threads();
        wake_takers();

        lock.unlock();
        std::exception_ptr failure;
        try {
            if (os::interrupt_signal() != 0) throw os::Interrupted{};
            task.run(*slots.executors[slot]);
        } catch (...) {
            failure = std::current_exception();
        }
        lock.lock();

        if (!failure_) failure_ = failure;
        std::erase(slots.running, slot);
        slots.memory_in_use -= memory_for(crew, task.cost);
        lend_threads();
    }
    wake_all();
}

} // namespace smelt::engine

#include "engine/worker_executor.hpp"

#include "base/serial.hpp"
#include "engine/worker_protocol.hpp"
#include "os/channel.hpp"
#include "os/process.hpp"

#include <fmt/core.h>

#include <atomic>
#include <mutex>

namespace smelt::engine {
namespace {

using namespace protocol;
using Clock = os::Channel::Clock;

/// Lets a compiler that stops itself at the time limit say where it was.
constexpr std::chrono::milliseconds grace(500);

struct Worker {
    explicit Worker(const std::vector<std::string>& command)
        : Worker(command, os::Channel::make_pair(), os::Channel::make_pair()) {}

    os::Process process;
    os::Channel actions;
    os::Channel threads;

private:
    using Ends = std::pair<os::Channel, os::Channel>;

    Worker(const std::vector<std::string>& command, Ends action_ends, Ends thread_ends)
        : process(command, std::array{&action_ends.second.descriptor(), &thread_ends.second.descriptor()}),
          actions(std::move(action_ends.first)), threads(std::move(thread_ends.first)) {
        // The scheduler must never wait for a worker to listen.
        threads.set_deadline(Clock::now());
    }
};

/// For messages that nothing answers. If the worker is past hearing them, its next action finds that out.
void tell(os::Channel& channel, ByteView message) {
    try {
        channel.send(message);
    } catch (const os::ChannelClosed&) {   // NOLINT(bugprone-empty-catch)
    } catch (const os::ChannelTimedOut&) { // NOLINT(bugprone-empty-catch)
    }
}

class WorkerExecutor final : public Executor {
public:
    explicit WorkerExecutor(WorkerOptions options) : options_(std::move(options)) {}

    Outcome run(const Compiler& compiler, const Action& action, std::vector<Bytes> inputs,
                const Supplier& supplier) override {
        if (!worker_ || !worker_->process.is_running()) start_worker();
        if (is_cancelled_) throw Error("it was cancelled");
        os::Channel& channel = worker_->actions;
        channel.set_deadline(Clock::now() + std::chrono::duration_cast<Clock::duration>(options_.time_limit + grace));
        try {
            channel.send(serialize(Order(
                Run{action, compiler.definition, batching_, options_.memory_limit, options_.time_limit.count()})));
            for (Bytes& input : inputs) channel.send(std::exchange(input, {}));
            return converse(channel, supplier);
        } catch (const os::ChannelClosed&) {
            throw Error(fmt::format("the {} compiler's worker {}", action.type, worker_->process.end()));
        } catch (const os::ChannelTimedOut&) {
            worker_->process.end();
            throw Error(fmt::format("the {} compiler ran past its time limit of {} s", action.type,
                                    options_.time_limit.count()));
        } catch (const std::bad_alloc&) {
            worker_->process.end(); // Half a message is still on its way.
            throw;
        }
    }

    void set_batching(bool on) override {
        if (std::exchange(batching_, on) && !on && worker_) tell(worker_->actions, serialize(Order()));
    }

    void set_threads(int threads) override {
        const std::lock_guard lock(mutex_);
        if (std::exchange(threads_, threads) != threads && worker_) tell(worker_->threads, serialize(threads));
    }

    void cancel() override {
        const std::lock_guard lock(mutex_);
        is_cancelled_ = true;
        if (worker_) worker_->actions.hang_up();
    }

    void resume() override {
        const std::lock_guard lock(mutex_);
        if (is_cancelled_.exchange(false)) worker_.reset();
    }

private:
    void start_worker() {
        auto started = std::make_unique<Worker>(options_.command);
        const std::lock_guard lock(mutex_);
        worker_.swap(started);
        tell(worker_->threads, serialize(threads_));
    }

    static Outcome converse(os::Channel& channel, const Supplier& supplier) {
        for (;;) {
            auto reply = deserialize<Reply>(channel.receive());
            if (auto* failure = std::get_if<Diagnostic>(&reply)) throw Error(failure->place, failure->message);
            if (auto* finished = std::get_if<Finished>(&reply)) {
                Outcome outcome{std::move(finished->result)};
                for (const Digest& digest : finished->blobs) outcome.blobs[digest] = channel.receive();
                return outcome;
            }
            std::optional<Bytes> answer;
            try {
                answer = supplier(std::get<Request>(reply));
            } catch (...) {
                channel.send(serialize(Answer::Abandon));
                throw;
            }
            channel.send(serialize(answer ? Answer::Found : Answer::Absent));
            if (answer) channel.send(*answer);
        }
    }

    WorkerOptions options_;
    bool batching_ = false;

    /// Guards `threads_`, and `worker_` against being replaced while another thread tells it of them.
    std::mutex mutex_;
    int threads_ = 1;
    std::atomic<bool> is_cancelled_ = false;
    std::unique_ptr<Worker> worker_;
};

} // namespace

std::unique_ptr<Executor> make_worker_executor(WorkerOptions options) {
    return std::make_unique<WorkerExecutor>(std::move(options));
}

} // namespace smelt::engine

#include "engine/worker.hpp"

#include "base/parallel.hpp"
#include "base/serial.hpp"
#include "engine/executor.hpp"
#include "engine/worker_protocol.hpp"
#include "os/channel.hpp"
#include "os/memory.hpp"
#include "os/process.hpp"

#include <cstdlib>
#include <thread>

namespace smelt::engine {
namespace {

using namespace protocol;

/// No std::exception, so that compilers let it pass.
struct Abandoned {};

/// Runs beside the compiler, so that a long action gains and loses threads, and doesn't outlive a killed engine.
[[noreturn]] void follow_thread_limit(ThreadLimit& limit) {
    os::Channel channel(os::inherited_descriptor(thread_channel));
    try {
        for (;;) limit.set(deserialize<int>(channel.receive()));
    } catch (const os::ChannelClosed&) {
        std::_Exit(EXIT_SUCCESS);
    }
}

std::optional<Bytes> ask(os::Channel& engine, const Request& request) {
    engine.send(serialize(Reply(request)));
    const auto answer = deserialize<Answer>(engine.receive());
    if (answer == Answer::Abandon) throw Abandoned{};
    return answer == Answer::Found ? std::optional(engine.receive()) : std::nullopt;
}

void serve(os::Channel& engine, DirectExecutor& executor, Compilers compilers, const Loader& load, const Run& run) {
    std::vector<Bytes> inputs(run.action.inputs.size());
    for (Bytes& input : inputs) input = engine.receive();
    os::limit_own_memory(run.memory_limit);
    executor.set_time_limit(std::chrono::duration<double>(run.seconds));

    Outcome outcome;
    try {
        const Compiler loaded{.compile = run.definition ? load(*run.definition) : nullptr};
        outcome = executor.run(run.definition ? loaded : compiler_for(compilers, run.action.type), run.action,
                               std::move(inputs), [&](const Request& what) { return ask(engine, what); });
    } catch (const Abandoned&) {
        return;
    } catch (const std::exception&) {
        return engine.send(serialize(Reply(current_failure())));
    }

    Finished finished{std::move(outcome.result)};
    for (const auto& blob : outcome.blobs) finished.blobs.push_back(blob.first);
    engine.send(serialize(Reply(std::move(finished))));
    for (auto& blob : outcome.blobs) engine.send(std::exchange(blob.second, {}));
}

} // namespace

void serve_as_worker(Compilers compilers, const Loader& load) {
    os::set_process_name("smelt-worker");
    ThreadLimit limit(1);
    std::thread(follow_thread_limit, std::ref(limit)).detach();

    os::Channel engine(os::inherited_descriptor(action_channel));
    DirectExecutor executor;
    try {
        for (;;) {
            const auto order = deserialize<Order>(engine.receive());
            executor.set_batching(order && order->batched);
            if (order) serve(engine, executor, compilers, load, *order);
        }
    } catch (const os::ChannelClosed&) {
        std::_Exit(EXIT_SUCCESS);
    }
}

} // namespace smelt::engine

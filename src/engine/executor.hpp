#pragma once

#include "engine/compiler.hpp"
#include "engine/context.hpp"

namespace smelt::engine {

/// Where an executor works. A lookout only looks in the caches, and leaves compiling to the others.
enum class Crew { Local, Farm, Lookout };

/// Thrown by an executor that leaves an action to another crew. No std::exception, so that it is no failure.
struct Declined {};

using Answers = std::map<Request, std::optional<Bytes>>;

/// Runs actions, one at a time.
class Executor {
public:
    virtual ~Executor() = default;

    /// Throws Error if the action fails, and passes on whatever the supplier throws.
    virtual Outcome run(const Compiler& compiler, const Action& action, std::vector<Bytes> inputs,
                        const Supplier& supplier) = 0;

    virtual Crew crew() const { return Crew::Local; }

    /// For the farm, where each request costs a trip: whether to try the compiler at all, and what the next run will
    /// probably ask for. The supplier still has the last word.
    virtual bool accepts(const Compiler&) const { return true; }
    virtual void expect(Answers&&) {}

    /// Hears why its last result is unfit. One that may be to blame throws Declined.
    virtual void reject(const std::string& /*why*/) {}

    /// While on, actions with the same inputs share their BatchMemory. Switching off frees it.
    virtual void set_batching(bool on) = 0;

    /// How many threads actions may use, the running one included. Any thread may call this.
    virtual void set_threads(int threads) = 0;

    /// From any thread: fails the running action if it can, and all that follow until `resume`.
    virtual void cancel() {}
    virtual void resume() {}
};

using ExecutorFactory = std::function<std::unique_ptr<Executor>()>;

/// Runs actions on the calling thread, with whatever threads its process has.
class DirectExecutor final : public Executor {
public:
    Outcome run(const Compiler& compiler, const Action& action, std::vector<Bytes> inputs,
                const Supplier& supplier) override;
    void set_batching(bool on) override;
    void set_threads(int) override {}

    /// Only tells compilers of it.
    void set_time_limit(std::chrono::duration<double> limit) { conditions_.time_limit = limit; }

private:
    Conditions conditions_;
    std::optional<BatchMemory> batch_;
    std::vector<Digest> batch_inputs_;
};

} // namespace smelt::engine

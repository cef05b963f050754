#pragma once

#include "engine/compiler.hpp"
#include "engine/context.hpp"

namespace smelt::engine {

/// Runs actions, one at a time.
class Executor {
public:
    virtual ~Executor() = default;

    /// Throws Error if the action fails, and passes on whatever the supplier throws.
    virtual Outcome run(const Compiler& compiler, const Action& action, std::vector<Bytes> inputs,
                        const Supplier& supplier) = 0;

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

#include "engine/executor.hpp"

namespace smelt::engine {

Outcome DirectExecutor::run(const Compiler& compiler, const Action& action, std::vector<Bytes> inputs,
                            const Supplier& supplier) {
    if (batch_ && batch_inputs_ != action.inputs) batch_->clear();
    batch_inputs_ = action.inputs;
    conditions_.batch = batch_ ? &*batch_ : nullptr;
    return Context::run(compiler.compile, action, std::move(inputs), supplier, conditions_);
}

void DirectExecutor::set_batching(bool on) {
    if (!on) batch_.reset();
    if (on && !batch_) batch_.emplace();
}

} // namespace smelt::engine

#include "engine/executor.hpp"

namespace smelt::engine {

Outcome DirectExecutor::run(const Action& action, std::vector<Bytes> inputs, const Supplier& supplier) {
    if (batch_ && batch_inputs_ != action.inputs) batch_->clear();
    batch_inputs_ = action.inputs;
    return Context::run(compiler_for(compilers_, action.type), action, std::move(inputs), supplier,
                        batch_ ? &*batch_ : nullptr);
}

void DirectExecutor::set_batching(bool on) {
    if (!on) batch_.reset();
    if (on && !batch_) batch_.emplace();
}

} // namespace smelt::engine

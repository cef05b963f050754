#pragma once

// What the engine and a worker process say to each other. Blobs follow their message, one transfer each, so that
// they are never copied into it.
//
//   engine: Run, inputs    worker: Request    engine: Answer, bytes    ...    worker: Finished, blobs | Diagnostic
//
// A second channel carries the number of threads that the worker may use. When it closes, the worker exits.

#include "engine/action.hpp"
#include "engine/compiler.hpp"

namespace smelt::engine::protocol {

/// Positions among the descriptors that a worker inherits.
constexpr int action_channel = 0;
constexpr int thread_channel = 1;

struct Run {
    Action action;
    std::optional<Definition> definition;
    bool batched = false;
    std::uint64_t memory_limit = 0;
    double seconds = 0;

    static auto fields(auto& self, auto& visit) {
        return visit(self.action, self.definition, self.batched, self.memory_limit, self.seconds);
    }
};

/// Nothing ends the batch.
using Order = std::optional<Run>;

/// After `Abandon` the worker drops the action without a reply.
enum class Answer { Found, Absent, Abandon };

struct Finished {
    Result result;
    std::vector<Digest> blobs;

    static auto fields(auto& self, auto& visit) { return visit(self.result, self.blobs); }
};

using Reply = std::variant<Request, Finished, Diagnostic>;

} // namespace smelt::engine::protocol

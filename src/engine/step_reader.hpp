#pragma once

#include "engine/job.hpp"

namespace smelt::engine {

/// How a step gets at other assets. Both functions throw Needs if the asset isn't built yet, and Error if it can't be.
class Embedder {
public:
    virtual ~Embedder() = default;

    /// Nothing if a dry run can't know.
    virtual std::optional<Digest> embedded_digest(Job& from, const Input& wanted) = 0;
    virtual Bytes embedded_bytes(Job& from, const Input& wanted) = 0;
};

/// Gets all that a compiler reads, and notes each read among the step's inputs.
class StepReader {
public:
    StepReader(const Workspace& workspace, Oracle& oracle, Embedder& embedder)
        : workspace_(workspace), oracle_(oracle), embedder_(embedder) {}

    /// Sets `job.source`. A look in the caches needs only its digest, and then the result may be empty.
    std::vector<Bytes> read_source(Job& job, bool keeps_bytes) const;

    std::optional<Bytes> supply(Job& job, Step& step, const Request& request) const;

    /// The digest of what `supply` would give, without holding the bytes.
    std::optional<Digest> look_again(Job& job, Step& step, const Request& request) const;

private:
    const Workspace& workspace_;
    Oracle& oracle_;
    Embedder& embedder_;
};

} // namespace smelt::engine

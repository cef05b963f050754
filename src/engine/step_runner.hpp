#pragma once

#include "engine/executor.hpp"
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

/// Gets the results of single actions: from the cache if it can, else from a compiler.
class StepRunner {
public:
    StepRunner(Workspace& workspace, Compilers compilers, Oracle& oracle, Embedder& embedder)
        : workspace_(workspace), compilers_(compilers), oracle_(oracle), embedder_(embedder) {}

    /// Fills in the step's result and lays out its children, or notes its failure. Throws Needs or BlobLost.
    void run(Job& job, Step& step, Executor& executor) const;

    /// A blob that a step of the job gave, from the store or the job's source. Throws BlobLost.
    Bytes blob(const Input& source, const Digest& digest) const;

private:
    std::vector<Bytes> read_source(Job& job) const;
    bool restore(Job& job, Step& step, const Digest& key) const;
    void compile(Job& job, Step& step, const Compiler& compiler, const Digest& key, std::vector<Bytes> inputs,
                 Executor& executor) const;
    std::optional<Digest> look_again(Job& job, Step& step, const Request& request) const;
    std::optional<Bytes> supply(Job& job, Step& step, const Request& request) const;
    void lay_out_children(Step& step) const;

    Workspace& workspace_;
    Compilers compilers_;
    Oracle& oracle_;
    Embedder& embedder_;
};

/// The record of a job whose steps have all ended, less its products' stamps.
Record summarize_steps(const Job& job);

} // namespace smelt::engine

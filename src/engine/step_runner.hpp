#pragma once

#include "engine/build.hpp"
#include "engine/step_reader.hpp"

namespace smelt::engine {

/// Gets the results of single actions: from a cache if it can, else from a compiler.
class StepRunner {
public:
    StepRunner(Workspace& workspace, const BuildOptions& options, Oracle& oracle, Embedder& embedder)
        : workspace_(workspace), options_(options), reader_(workspace, oracle, embedder) {}

    /// Fills in the step's result and lays out its children, or notes its failure. Throws Needs, BlobLost or Declined.
    void run(Job& job, Step& step, Executor& executor) const;

    /// A blob that a step of the job gave, from the store or the job's source. Throws BlobLost.
    Bytes blob(const Input& source, const Digest& digest) const;

private:
    /// A step, and what it needs to get its result.
    struct Attempt {
        Job& job;
        Step& step;
        const Compiler& compiler;
        Digest key;
        /// Empty for a derived step until its compiler is to run.
        std::vector<Bytes> inputs;
    };

    void obtain(Attempt& attempt, Executor& executor) const;
    void verify(Attempt& attempt, Executor& executor) const;
    bool restore(Attempt& attempt) const;
    bool download(Attempt& attempt) const;
    bool still_holds(Attempt& attempt, const CacheEntry& entry) const;
    std::vector<Digest> needed_blobs(const Job& job, const Result& result) const;
    /// Leaves the result in the step.
    CacheEntry compile(Attempt& attempt, Executor& executor, Blobs& blobs) const;
    void keep(Attempt& attempt, CacheEntry entry, Blobs blobs) const;
    Answers guess_answers(const Attempt& attempt) const;

    std::vector<Step> children_of(const Step& step, const Result& result) const;

    Workspace& workspace_;
    const BuildOptions& options_;
    const StepReader reader_;
};

} // namespace smelt::engine

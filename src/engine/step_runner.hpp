#pragma once

#include "engine/build.hpp"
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

/// Gets the results of single actions: from a cache if it can, else from a compiler.
class StepRunner {
public:
    StepRunner(Workspace& workspace, const BuildOptions& options, Oracle& oracle, Embedder& embedder)
        : workspace_(workspace), options_(options), oracle_(oracle), embedder_(embedder) {}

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

    /// A look in the caches needs only the digest.
    std::vector<Bytes> read_source(Job& job, bool keeps_bytes) const;
    std::optional<Digest> look_again(Job& job, Step& step, const Request& request) const;
    std::optional<Bytes> supply(Job& job, Step& step, const Request& request) const;
    std::vector<Step> children_of(const Step& step, const Result& result) const;

    Workspace& workspace_;
    const BuildOptions& options_;
    Oracle& oracle_;
    Embedder& embedder_;
};

} // namespace smelt::engine

#pragma once

#include "engine/job_graph.hpp"
#include "engine/publisher.hpp"

#include <deque>

namespace smelt::engine {

/// What becomes of jobs whose steps have ended: their requirements, products, records and reports.
class Conclusions {
public:
    Conclusions(Workspace& workspace, const BuildOptions& options, JobGraph& graph);

    /// After the surveys, and before any job runs.
    void notice_settled_names();

    /// From the job's own task. Throws BlobLost if the job must start again.
    Embedded conclude(Job& job);

    /// Once no job runs: publishes those that were put off, and fails the assets that still claim one name.
    void settle_contested_names();

    /// Made at first need, since a build that changes nothing shouldn't pay for indexing every product.
    Publisher& publisher(std::size_t platform);

    /// As "platform/name".
    std::vector<std::string> removed() const;

private:
    struct LazyPublisher {
        std::optional<Publisher> value;
        std::once_flag made;
        bool is_settled = false;
    };

    void start_requirements(const Job& job, Record& attempt, bool must_exist);
    void remember_embedding(Job& job, Record attempt);
    void commit(Job& job, Record attempt);
    void fail_clashes(std::size_t platform);
    void describe(Job& job, const Record& record) const;

    Workspace& workspace_;
    const Catalog& catalog_;
    const BuildOptions& options_;
    JobGraph& graph_;
    std::deque<LazyPublisher> publishers_;
};

} // namespace smelt::engine

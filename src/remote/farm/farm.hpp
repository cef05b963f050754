#pragma once

#include "remote/grpc_link.hpp"
#include "remote/settings.hpp"
#include "remote/storage/storage.hpp"

#include <functional>
#include <set>

namespace smelt::remote {

/// Runs Smelt on a server of the Remote Execution API. Any thread may call.
class Farm {
public:
    Farm(FarmSettings given, std::shared_ptr<GrpcLink> link);

    struct Ending {
        int exit_code = 0;
        /// The verdict or, after a failure, the standard error.
        Bytes output;
    };

    /// Called again and again while an action is under way. Whatever it throws cancels that.
    using Watcher = std::function<void(bool is_queued)>;

    /// Runs the order among these files. Throws Trouble or os::Interrupted.
    Ending run(const std::map<std::string, Blob>& files, const Watcher& watch);

    /// Whether a compiler of that type is still worth sending.
    bool takes(const std::string& type);
    void never_send(const std::string& type);

    const FarmSettings settings;
    Health health{settings.server, "the farm"};

    std::atomic<std::uint64_t> executions = 0;
    std::atomic<std::uint64_t> downloaded_bytes = 0;
    std::atomic<std::uint64_t> uploaded_bytes = 0;

private:
    /// What every action has in common.
    struct Common {
        Bytes command;
        /// Empty if the farm has its own.
        Bytes worker;
        BlobId worker_id;
    };

    std::shared_ptr<const Common> greet();
    Bytes capabilities();
    void upload(std::span<const Blob> blobs);
    ActionResult execute(const BlobId& action, const Watcher& watch);
    void cancel(const std::string& operation);
    std::optional<Ending> collect(const ActionResult& result);

    std::shared_ptr<GrpcLink> link_;
    std::unique_ptr<Storage> storage_;

    /// When a worker last had an action of ours. Waiting behind those is no fault of the farm's.
    std::atomic<Clock::time_point> served_at_;

    std::mutex greeting_;
    std::shared_ptr<const Common> common_;
    std::mutex mutex_;
    std::set<std::string> unfit_types_;
};

} // namespace smelt::remote

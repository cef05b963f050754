#pragma once

#include "remote/grpc_link.hpp"
#include "remote/settings.hpp"
#include "remote/storage/storage.hpp"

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

    /// Runs the order among these files. Throws Trouble, os::Interrupted, or once `is_cancelled` is set, Error.
    Ending run(const std::map<std::string, Blob>& files, const std::atomic<bool>& is_cancelled);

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
    ActionResult execute(const BlobId& action, const std::atomic<bool>& is_cancelled);
    void cancel(const std::string& operation);
    std::optional<Ending> collect(const ActionResult& result);

    std::shared_ptr<GrpcLink> link_;
    std::unique_ptr<Storage> storage_;

    std::mutex greeting_;
    std::shared_ptr<const Common> common_;
    std::mutex mutex_;
    std::set<std::string> unfit_types_;
};

} // namespace smelt::remote

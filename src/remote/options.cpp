#include "remote/options.hpp"

#include "base/ranged_option.hpp"
#include "remote/settings.hpp"

namespace smelt::remote {

std::vector<Option> options() {
    constexpr double day = 86'400;
    const RemoteSettings usual;
    const FarmSettings farm;
    return {{"cache", "", "The team cache: file://, http://, https://, grpc:// or grpcs://"},
            {"execute", "", "The farm: grpc:// or grpcs://"},
            {"instance", "", "The gRPC instance name, unless the URL has a path"},
            {"worker", "", "Smelt's name or path on the farm's machines. If empty, this executable is sent along"},
            {"read_only", usual.read_only, "Uploads nothing to the cache"},
            {"local", farm.uses_local_cores, "Off, local cores compile only what the farm can't"},
            ranged("connections", std::int64_t{usual.connections}, 1, 256, "Look-ups at once"),
            ranged("jobs", std::int64_t{farm.jobs}, 1, 256, "Actions on the farm at once"),
            ranged("retries", std::int64_t{farm.server.retries}, 0, 10, "Further tries after a fault that may pass"),
            ranged("timeout", farm.server.timeout.count(), 0.01, day, "Seconds to wait for an answer"),
            ranged("upload_timeout", usual.upload_timeout.count(), 0, day, "Seconds for uploads after the build"),
            ranged("queue_timeout", farm.queue_timeout.count(), 0.01, day, "Seconds to wait for a worker")};
}

} // namespace smelt::remote

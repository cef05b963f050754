#pragma once

#include "base/toml.hpp"
#include "remote/server.hpp"

#include <optional>

namespace smelt::remote {

struct FarmSettings {
    Server server;
    /// What a worker must have, in the farm's own words.
    std::map<std::string, std::string> properties;
    /// The program on its machines. Empty sends ours along.
    std::string worker;
    int jobs = 32;
    bool uses_local_cores = true;
    Seconds queue_timeout{60};
    Seconds action_timeout{3600};

    bool operator==(const FarmSettings&) const = default;
};

struct RemoteSettings {
    std::optional<Server> cache;
    bool read_only = false;
    int connections = 16;
    /// How long uploads may go on once a build has ended.
    Seconds upload_timeout{60};
    std::optional<FarmSettings> farm;

    bool operator==(const RemoteSettings&) const = default;
};

/// The table [remote], under the environment's variables. Throws Error at the line of a mistake.
RemoteSettings read_settings(const TomlNode& table, Seconds action_timeout);

} // namespace smelt::remote

#pragma once

#include "dialects/cryengine/rc/delivery.hpp"

namespace smelt::cryengine::rc {

struct Task {
    Source source;
    /// Of its compiler.
    std::string type;
};

/// Builds into the cache, on the engine, and delivers each file's products as it ends.
void compile(const Job& job, std::vector<Task> tasks);

std::string cache_folder(const Session& session);

} // namespace smelt::cryengine::rc

#pragma once

#include "engine/build.hpp"
#include "remote/settings.hpp"

namespace smelt::remote {

class Farm;
class SharedCache;

/// Since the session began.
struct Traffic {
    std::uint64_t downloaded_bytes = 0;
    std::uint64_t uploaded_bytes = 0;
    /// Runs on the farm, those that only discovered an input included.
    std::uint64_t executions = 0;
};

/// A process's dealings with the team cache and the farm. It makes no contact until a build needs one.
class Session {
public:
    /// Null if the settings name neither. The same settings give the same session again, so that the agent's uploads
    /// and connections outlast its scans.
    static std::shared_ptr<Session> open(const RemoteSettings& settings, const engine::Store& store);

    Session(RemoteSettings settings, const engine::Store& store);
    ~Session();

    /// For one build, which this must outlive.
    engine::Remote begin_build();

    /// Waits for the uploads, up to the limit in the settings or Ctrl-C. `on_delay` hears how many are left, if that
    /// takes more than a moment.
    void finish_uploads(const std::function<void(std::size_t)>& on_delay);

    /// At most one for each server in a build.
    std::vector<Diagnostic> take_warnings();

    Traffic traffic() const;

private:
    const RemoteSettings settings_;
    const std::string store_folder_;
    std::unique_ptr<SharedCache> cache_;
    std::unique_ptr<Farm> farm_;
    bool has_warned_ = false;
};

} // namespace smelt::remote

#include "remote/session.hpp"

#include "os/interrupt.hpp"
#include "remote/exit.hpp"
#include "remote/farm/executor.hpp"
#include "remote/farm/farm.hpp"
#include "remote/shared_cache.hpp"

#include <cstdio>
#include <cstdlib>

namespace smelt::remote {

using namespace std::chrono_literals;

namespace {

/// Never destroyed: an upload that hangs mustn't hold up the exit.
std::shared_ptr<Session>& latest_session() {
    static auto& latest = *new std::shared_ptr<Session>();
    return latest;
}

} // namespace

void exit_past_transfers(int status) {
    if (!latest_session()) return;
    std::fflush(nullptr);
    std::_Exit(status);
}

std::shared_ptr<Session> Session::open(const RemoteSettings& settings, const engine::Store& store) {
    std::shared_ptr<Session>& latest = latest_session();
    if (!settings.cache && !settings.farm) return nullptr;
    if (!latest || latest->settings_ != settings || latest->store_folder_ != store.folder())
        latest = std::make_shared<Session>(settings, store);
    return latest;
}

Session::Session(RemoteSettings settings, const engine::Store& store)
    : settings_(std::move(settings)), store_folder_(store.folder()) {
    std::shared_ptr<GrpcLink> link;
    if (settings_.farm) {
        link = std::make_shared<GrpcLink>(settings_.farm->server);
        farm_ = std::make_unique<Farm>(*settings_.farm, link);
    }
    if (const auto& server = settings_.cache) {
        const bool is_grpc = server->protocol == Server::Protocol::Grpc;
        if (is_grpc && (!link || link->server != *server)) link = std::make_shared<GrpcLink>(*server);
        cache_ = std::make_unique<SharedCache>(*server, is_grpc ? make_grpc_storage(link) : make_file_storage(*server),
                                               store, settings_.read_only);
    }
}

Session::~Session() = default;

engine::Remote Session::begin_build() {
    has_warned_ = false;
    engine::Remote remote{.cache = cache_.get(), .lookouts = settings_.connections};
    if (cache_) cache_->begin_build();
    if (farm_) {
        farm_->health.begin_build();
        remote.make_farm_executor = [this] { return make_farm_executor(*farm_); };
        remote.farm_slots = farm_->settings.jobs;
        remote.uses_local_cores = farm_->settings.uses_local_cores;
    }
    return remote;
}

void Session::finish_uploads(const std::function<void(std::size_t)>& on_delay) {
    const auto start = Clock::now();
    for (bool has_told = false; cache_ && os::interrupt_signal() == 0;) {
        const std::size_t left = cache_->wait_for_uploads(Clock::now() + 50ms);
        if (left == 0) return;
        if (Clock::now() > start + settings_.upload_timeout) return cache_->drop_uploads(left);
        if (Clock::now() > start + 1s && !std::exchange(has_told, true)) on_delay(left);
    }
}

std::vector<Diagnostic> Session::take_warnings() {
    const bool is_one_server = cache_ && farm_ && settings_.cache->address == settings_.farm->server.address;
    std::vector<Diagnostic> warnings;
    for (const auto& text :
         {farm_ ? farm_->health.take_warning() : std::nullopt, cache_ ? cache_->take_warning() : std::nullopt}) {
        if (text && !(is_one_server && std::exchange(has_warned_, true)))
            warnings.push_back({Severity::Warning, {}, *text});
    }
    return warnings;
}

Traffic Session::traffic() const {
    Traffic traffic = farm_ ? Traffic{farm_->downloaded_bytes, farm_->uploaded_bytes, farm_->executions} : Traffic();
    if (cache_) {
        traffic.downloaded_bytes += cache_->downloaded_bytes;
        traffic.uploaded_bytes += cache_->uploaded_bytes;
    }
    return traffic;
}

} // namespace smelt::remote

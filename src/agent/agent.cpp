#include "agent/agent.hpp"

#include "agent/address_file.hpp"
#include "agent/builder.hpp"
#include "agent/routes/routes.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::agent {
namespace {

Follower::Listener listener_for(Hub& hub, AddressFile& address_file) {
    const auto tell = [&hub](std::string message) {
        const Diagnostic notice{Severity::Warning, {}, std::move(message)};
        hub.board.add_notice(notice);
        hub.options.log.diagnostic(notice);
    };
    const auto notice = [&, own_folder = os::working_folder() + "/.smelt"](os::Changes changes) {
        if (changes.paths.contains(own_folder)) address_file.restore();
        hub.notice(std::move(changes));
    };
    return {notice, tell};
}

http::Routes all_routes(Hub& hub, Follower& follower) {
    http::Routes routes = page_routes();
    routes.merge(asset_routes(hub, follower));
    routes.merge(product_routes(hub));
    routes.merge(settings_routes(hub));
    routes.merge(import_routes(hub));
    routes.merge(mca_routes(hub));
    return routes;
}

} // namespace

struct Agent::Parts {
    Hub hub;
    AddressFile address_file;
    Contact contact = AddressFile::usual();
    Follower follower{os::working_folder(), hub.options.poll, listener_for(hub, address_file)};
    Builder builder{hub, follower};
    http::Server server{all_routes(hub, follower), contact.token};
};

Agent::Agent(Options options) : parts_(new Parts{Hub(std::move(options))}) {
    const std::optional<int> asked = parts_->hub.options.port;
    auto port = parts_->server.bind(asked.value_or(parts_->contact.port));
    if (!port && !asked) port = parts_->server.bind(0);
    if (!port) throw Error(fmt::format("can't listen on port {}", asked.value_or(0)), "another program may have it");
    parts_->contact.port = *port;
    parts_->server.start();
    parts_->address_file.publish(parts_->contact);
}

Agent::~Agent() {
    parts_->hub.inbox.close();
    parts_->hub.board.close();
    parts_->hub.announcer.close();
}

std::string Agent::address() const {
    return address_of(parts_->contact);
}

int Agent::port() const {
    return parts_->contact.port;
}

const std::string& Agent::token() const {
    return parts_->contact.token;
}

void Agent::run(const std::function<void()>& wait) {
    const std::jthread building([&](const std::stop_token& stop) {
        const std::stop_callback close(stop, [&] { parts_->hub.inbox.close(); });
        parts_->builder.run();
    });
    wait();
}

std::chrono::steady_clock::duration Agent::unattended_for() const {
    return std::chrono::steady_clock::now() - parts_->server.last_request();
}

} // namespace smelt::agent

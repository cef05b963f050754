// Products, for the browser and for running games.

#include "agent/routes/common.hpp"
#include "base/paths.hpp"
#include "front/describe.hpp"
#include "front/pictures.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::agent {
namespace {

using namespace std::chrono_literals;

/// Only what a record lists is served, so no spelling of a name, and no link that somebody left among the products,
/// leads anywhere else.
std::string path_of_product(const KeptProject& project, const http::Request& request) {
    const std::size_t platform = platform_of(project, request);
    const bool by_asset = request.query.contains("asset");
    const std::string& name = request.text(by_asset ? "asset" : "name");
    const auto makers = by_asset ? std::vector{position_of(project, name)} : project.makers_of(name, platform);
    const std::string folder = os::real_path(project.path_of("", platform));
    const auto find_in = [&](const engine::Record& record) -> std::optional<std::string> {
        for (const engine::Product& product : record.products) {
            std::string path = project.path_of(product.name, platform);
            if ((by_asset || product.name == name) && os::stamp_of(path) && is_within(os::real_path(path), folder))
                return path;
        }
        return std::nullopt;
    };
    for (const std::size_t position : makers) {
        if (auto path = find_in(project.record_of({position, platform}))) return std::move(*path);
    }
    // The catalog lacks what the running build has only just been asked for.
    const auto made = by_asset || !stays_inside(name) ? std::nullopt : project.catalog().make_asset(name);
    engine::Record record;
    if (made) project.workspace.state().find_latest(project.catalog().folder(platform), made->name, record);
    if (auto path = find_in(record)) return std::move(*path);
    throw http::NotFound(fmt::format("there is no product {}'{}'", by_asset ? "of " : "", name));
}

/// For a game that was away for longer than the announcer remembers.
std::vector<std::string> products_changed_since(const KeptProject& project, std::size_t platform,
                                                std::int64_t since_ns) {
    // Files are dated by a clock that runs a little behind.
    constexpr std::int64_t slack_ns = 20'000'000;
    std::vector<std::string> names;
    for (std::size_t position = 0; position < project.catalog().assets.size(); ++position) {
        for (engine::Product& product : project.record_of({position, platform}).products) {
            if (product.stamp.changed_ns + slack_ns > since_ns) names.push_back(std::move(product.name));
        }
    }
    return names;
}

http::Response await_changes(const Hub& hub, const http::Request& request) {
    const std::size_t platform = platform_of(*hub.project(), request);
    const std::int64_t age_ns = request.number("age", 0, Announcer::now() / 1'000'000) * 1'000'000;
    const std::int64_t since = request.number("since", Announcer::now() - age_ns);
    const std::string name = hub.project()->catalog().platforms.at(platform);
    Announcer::News news = hub.announcer.news(name, since, request.number("wait", 0) != 0 ? long_poll : 0s);

    std::set<std::string> names(news.products.begin(), news.products.end());
    if (news.has_gap) {
        for (std::string& product : products_changed_since(*hub.project(), platform, since)) {
            if (!names.contains(product)) news.products.push_back(std::move(product));
        }
    }
    std::string text = std::to_string(news.cursor) + '\n';
    for (const std::string& product : news.products) {
        if (product.find_first_of("\r\n") == product.npos) text.append(product).push_back('\n');
    }
    return {"text/plain; charset=utf-8", std::move(text)};
}

http::Response take_request(Hub& hub, const http::Request& request) {
    const std::string& name = request.text("name");
    if (stays_inside(name) && hub.request(name, platform_of(*hub.project(), request))) return reply(Json::object());
    throw http::NotFound(fmt::format("no asset makes '{}'", name));
}

} // namespace

http::Routes product_routes(Hub& hub) {
    using http::Request;
    const auto bytes = [&](const Request& request) {
        return reply("application/octet-stream", os::read_file(path_of_product(*hub.project(), request)));
    };
    const auto dump = [&](const Request& request) {
        const std::string path = path_of_product(*hub.project(), request);
        return reply(front::describe_file(path, os::InputFile(path), request.number("frames", 0) != 0));
    };
    const auto thumbnail = [&](const Request& request) {
        const int side = static_cast<int>(request.number("size", 128, 2048));
        return reply("image/png", front::make_thumbnail(os::read_file(path_of_product(*hub.project(), request)), side));
    };
    return {{"GET /api/product", {bytes}},
            {"GET /api/dump", {dump}},
            {"GET /api/thumbnail", {thumbnail}},
            {"GET /api/changes", {[&](const Request& request) { return await_changes(hub, request); }}},
            {"POST /api/request", {[&](const Request& request) { return take_request(hub, request); }}}};
}

} // namespace smelt::agent

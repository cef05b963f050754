// The list, the conversions, and commands.

#include "agent/follower.hpp"
#include "agent/routes/common.hpp"
#include "agent/routes/crytif.hpp"
#include "agent/tally.hpp"
#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "front/explain.hpp"
#include "front/uses.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace smelt::agent {
namespace {

using namespace std::chrono_literals;

Json to_json(const Board::Row& row) {
    return {{"name", row.name}, {"type", row.type}, {"state", to_string(row.state)}, {"changed", row.changed}};
}

Json to_json(const Board::Running& job) {
    return {{"name", job.name},
            {"platform", job.platform},
            {"elapsed", std::chrono::duration<double>(std::chrono::steady_clock::now() - job.begun).count()},
            {"expected", job.expected_seconds}};
}

Json to_json(const Board::Job& job) {
    return {{"name", job.report.name},
            {"platform", job.report.platform},
            {"result", job.cancelled ? "cancelled" : to_string(job.report.status)},
            {"reason", job.report.reason},
            {"seconds", job.seconds},
            {"ended", job.ended.time_since_epoch() / 1ms},
            {"products", job.report.products},
            {"diagnostics", front::to_json(job.report.diagnostics)}};
}

Json to_json(const front::Use& use) {
    return {{"how", use.how}, {"name", use.name}};
}

Json list_of(const auto& items) {
    Json list = Json::array();
    for (const auto& item : items) list.push_back(to_json(item));
    return list;
}

Json describe_project(const KeptProject& project, bool is_polling) {
    Json types = Json::array();
    for (const engine::Compiler& compiler : project.config.compilers) {
        if (!compiler.internal && !project.dialect()) types.push_back(front::describe_type(compiler, project.config));
    }
    if (project.dialect()) {
        for (const engine::Compiler* compiler : project.dialect()->editable_types())
            types.push_back(front::describe_type(*compiler, project.config));
    }
    if (project.config.dialect == "cryengine") types = Json::array({describe_crytif_type(project)});
    return {{"name", file_name_of(project.root)},       {"root", project.root},  {"source", project.config.source},
            {"platforms", project.catalog().platforms}, {"polling", is_polling}, {"types", std::move(types)},
            {"dialect", project.config.dialect}};
}

/// Row by row, since a tree of it all would take ten times the memory.
http::Response list_assets(const Board& board) {
    std::string rows;
    const std::uint64_t revision = board.for_each([&](const Board::Row& row) {
        fmt::format_to(std::back_inserter(rows), R"({}{{"name":{},"type":{},"state":"{}","changed":{}}})",
                       rows.empty() ? "" : ",", front::to_text(row.name), front::to_text(row.type),
                       to_string(row.state), row.changed);
    });
    return {"application/json", fmt::format(R"({{"revision":{},"assets":[{}]}})", revision, rows)};
}

Json await_updates(const Board& board, const http::Request& request) {
    const Board::Updates all = board.updates(request.number("since", 0), long_poll);
    return {{"revision", all.revision},
            {"reset", all.reset},
            {"assets", list_of(all.rows)},
            {"removed", all.removed},
            {"queued", all.queued},
            {"queue", all.queue},
            {"running", list_of(all.running)},
            {"failed", list_of(all.failed)},
            {"finished", list_of(all.finished)},
            {"problem", all.problem ? front::to_json(*all.problem) : Json()},
            {"notices", front::to_json(all.notices)}};
}

std::set<front::Use> users_of(const KeptProject& project, const std::string& name, const std::string& source) {
    using Link = Dependents::Link;
    std::set<front::Use> users;
    const auto add = [&](Link link, const std::string& key, const std::string& used) {
        for (const std::size_t position : project.dependents.find(link, key)) {
            const engine::Asset& user = project.asset(position);
            for (const front::Use& use : front::uses_of(project, user)) {
                const bool is_it = use.is_asset() == (link != Link::Reads) && fold_case(use.name) == fold_case(used);
                if (is_it && user.name != name) users.insert({use.how, user.name});
            }
        }
    };
    add(Link::Reads, project.absolute(source), source);
    add(Link::Embeds, name, name);
    add(Link::Requires, name, name);
    return users;
}

Json describe_plain_file(const KeptProject& project, const std::string& name, std::size_t platform) {
    Json json{{"name", name},
              {"platform", project.catalog().platforms[platform]},
              {"type", "file"},
              {"preset", ""},
              {"source", join_path(project.config.source, name)},
              {"made_by", "nothing"},
              {"reason", "no asset is made from it"},
              {"seconds", 0},
              {"settings", Json::object()},
              {"asset_file", nullptr}};
    for (const char* key : {"products", "notes", "diagnostics", "uses"}) json[key] = Json::array();
    return json;
}

Json describe_asset(const KeptProject& project, engine::Target target) {
    const engine::Record record = project.record_of(target);
    Json json = front::explain_asset(project, target, record);
    for (Json& product : json["products"]) {
        product = {{"name", product},
                   {"size", os::stamp_of(project.path_of(product, target.platform)).value_or(os::FileStamp{}).size}};
    }
    mark_own(json["settings"], project.inventory.choice_for(target.asset),
             project.catalog().platforms[target.platform]);
    if (project.dialect()) mark_own(json["settings"], project.dialect()->settings_of(project.catalog(), target));
    const auto file = asset_file_of(project, target.asset);
    json.update({{"seconds", record.seconds},
                 {"asset_file", file ? Json(*file) : Json()},
                 {"uses", list_of(front::uses_of(project, project.asset(target.asset)))}});
    if (is_crytif(project.asset(target.asset))) json.update(describe_crytif(project, target, record));
    return json;
}

Json describe_row(const Hub& hub, const http::Request& request) {
    const auto project = hub.project();
    const std::string& name = request.text("name");
    const std::size_t platform = platform_of(*project, request);
    const Board::Row row = hub.board.find(name).value_or(Board::Row());
    Json json = row.type == "file" ? describe_plain_file(*project, name, platform)
                                   : describe_asset(*project, {position_of(*project, name), platform});
    json.update({{"state", to_string(row.state)}, {"used_by", list_of(users_of(*project, name, json["source"]))}});
    return json;
}

/// Throws NotFound, before anything is done, for a name that isn't listed.
std::vector<std::string> names_in(const Hub& hub, const http::Request& request) {
    const Json names = body_of(request).value("names", Json());
    if (!names.is_array() || !std::ranges::all_of(names, &Json::is_string)) throw Error("'names' must list assets");
    for (const Json& name : names) {
        if (!hub.board.find(name.get<std::string>())) position_of(*hub.project(), name);
    }
    return names;
}

std::optional<Answer> serve_command(Hub& hub, Follower& follower, const http::Request& request) {
    if (request.text("from") != executable_identity() || follower.is_polling()) return std::nullopt;
    Orders orders;
    Errand& errand = orders.errands.emplace_back(deserialize<Command>(as_bytes(request.body)));
    if (errand.command.kind == Command::Kind::Greet) return Answer{terms_of(hub)};
    if (!follower.drain()) return std::nullopt;

    std::future<Answer> answer = errand.answer.get_future();
    hub.inbox.post(std::move(orders));
    try {
        return answer.get();
    } catch (const std::future_error&) {
        return std::nullopt;
    }
}

} // namespace

http::Routes asset_routes(Hub& hub, Follower& follower) {
    using http::Request;
    const auto command = [&](const Request& request) {
        const auto answer = serve_command(hub, follower, request);
        return reply("application/octet-stream", answer ? serialize(*answer) : Bytes());
    };
    return {{"GET /api/project",
             {[&](const Request&) { return reply(describe_project(*hub.project(), follower.is_polling())); }}},
            {"GET /api/assets", {[&](const Request&) { return list_assets(hub.board); }}},
            {"GET /api/updates", {[&](const Request& request) { return reply(await_updates(hub.board, request)); }}},
            {"GET /api/asset", {[&](const Request& request) { return reply(describe_row(hub, request)); }}},
            {"POST /api/convert",
             {[&](const Request& request) { return reply({{"count", hub.convert(names_in(hub, request))}}); }}},
            {"POST /api/cancel",
             {[&](const Request& request) { return reply({{"count", hub.cancel(names_in(hub, request))}}); }}},
            {"POST /api/command", {command}}};
}

} // namespace smelt::agent

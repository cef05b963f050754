#include "front/json.hpp"

#include "edit/import.hpp"

namespace smelt::front {
namespace {

Json held_to_json(const auto& held) {
    return held;
}

Json held_to_json(const std::vector<Settings>& tables) {
    Json list = Json::array();
    for (const Settings& table : tables) {
        Json& object = list.emplace_back(Json::object());
        for (const auto& [key, value] : table.values) object[key] = to_json(value);
    }
    return list;
}

} // namespace

Json to_json(const Value& value) {
    return std::visit([](const auto& held) { return held_to_json(held); }, value);
}

Json to_json(const Diagnostic& diagnostic) {
    return {{"severity", to_string(diagnostic.severity)},
            {"file", diagnostic.place.file},
            {"line", diagnostic.place.line},
            {"message", diagnostic.message}};
}

Json to_json(const std::vector<Diagnostic>& diagnostics) {
    Json list = Json::array();
    for (const Diagnostic& diagnostic : diagnostics) list.push_back(to_json(diagnostic));
    return list;
}

Json to_json(const engine::Report& report) {
    using enum engine::Status;
    Json json;
    for (const auto status : {Built, Cached, Fresh, Failed}) json[to_string(status)] = report.count(status);
    json["removed"] = report.removed.size();
    Json& assets = json["assets"] = Json::array();
    for (const engine::AssetReport& asset : report.assets) {
        if (asset.status == Fresh) continue;
        assets.push_back({{"name", asset.name},
                          {"platform", asset.platform},
                          {"result", to_string(asset.status)},
                          {"reason", asset.reason},
                          {"products", asset.products},
                          {"diagnostics", to_json(asset.diagnostics)}});
        if (asset.from_team_cache || asset.from_farm) assets.back()["from"] = asset.from_farm ? "farm" : "team cache";
    }
    if (!report.diagnostics.empty()) json["diagnostics"] = to_json(report.diagnostics);
    if (report.interrupted) json["interrupted"] = true;
    return json;
}

Json to_json(const edit::ImportPlan& plan) {
    constexpr std::array states{"new", "same", "clashes"};
    Json json{{"assets", Json::array()}, {"files", Json::array()}};
    for (const edit::ImportPlan::Asset& asset : plan.assets) {
        const Json file = asset.asset_file.empty() ? Json() : Json(asset.asset_file);
        json["assets"].push_back({{"name", asset.name}, {"type", asset.kind}, {"asset_file", file}});
    }
    for (const edit::ImportPlan::File& file : plan.files) {
        json["files"].push_back({{"path", file.to}, {"state", states.at(static_cast<std::size_t>(file.state))}});
    }
    return json;
}

std::string to_text(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

} // namespace smelt::front

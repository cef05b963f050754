#include "cli/json.hpp"

#include "base/text.hpp"
#include "cli/progress.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string one_line(const Json& json) {
    if (json.is_string()) return json.get<std::string>();
    if (!json.is_structured()) return dump(json);
    std::vector<std::string> parts;
    for (const auto& item : json.items()) {
        parts.push_back((json.is_object() ? item.key() + ' ' : "") + one_line(item.value()));
    }
    return join(parts, ", ");
}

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

bool is_list_of_objects(const Json& json) {
    return json.is_array() && !json.empty() && json.front().is_object();
}

/// A line for the item, and below it indented ones for the objects that it lists.
void outline_item(std::vector<std::string>& lines, const std::string& prefix, Json item, std::size_t depth) {
    std::vector<Json> below;
    for (auto entry = item.begin(); item.is_object() && entry != item.end();) {
        if (!is_list_of_objects(*entry)) {
            ++entry;
            continue;
        }
        below.insert(below.end(), entry->begin(), entry->end());
        entry = item.erase(entry);
    }
    lines.push_back(std::string(2 * depth, ' ') + prefix + one_line(item));
    for (Json& child : below) outline_item(lines, "", std::move(child), depth + 1);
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
    }
    if (!report.diagnostics.empty()) json["diagnostics"] = to_json(report.diagnostics);
    if (report.interrupted) json["interrupted"] = true;
    return json;
}

void print_json(const Json& json) {
    fmt::print("{}\n", dump(json));
}

void print_outline(const Json& object, const std::string& indent) {
    std::vector<std::vector<std::string>> rows;
    for (const auto& [key, value] : object.items()) {
        if (!value.is_structured() || value.empty() || (value.is_array() && value.front().is_number())) {
            rows.push_back({key, one_line(value)});
            continue;
        }
        std::vector<std::string> lines;
        for (const auto& item : value.items())
            outline_item(lines, value.is_object() ? item.key() + ": " : "", item.value(), 0);
        std::string label = key;
        for (std::string& line : lines) rows.push_back({std::exchange(label, ""), std::move(line)});
    }
    print_table(rows, indent);
}

} // namespace smelt::cli

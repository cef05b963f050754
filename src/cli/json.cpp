#include "cli/json.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"

#include <fmt/core.h>

namespace smelt::cli {
namespace {

std::string one_line(const Json& json) {
    if (json.is_string()) return json.get<std::string>();
    if (!json.is_structured()) return to_text(json);
    std::vector<std::string> parts;
    for (const auto& item : json.items()) {
        parts.push_back((json.is_object() ? item.key() + ' ' : "") + one_line(item.value()));
    }
    return join(parts, ", ");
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

void print_json(const Json& json) {
    fmt::print("{}\n", to_text(json));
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

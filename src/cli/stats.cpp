#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "cli/progress.hpp"
#include "compilers/footprint.hpp"
#include "engine/roster.hpp"
#include "front/uses.hpp"
#include "project/shipping.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::cli {
namespace {

/// Each once, though a model may both embed and require its skeleton.
std::vector<std::string> assets_among(const auto& uses) {
    std::vector<std::string> names;
    std::set<std::string_view> seen;
    for (const Use& use : uses) {
        if (use.is_asset() && seen.insert(use.name).second) names.push_back(use.name);
    }
    return names;
}

using Rows = std::vector<std::vector<std::string>>;

constexpr std::array groupings{"type", "folder", "preset", "pack"};
constexpr const char* not_exported = "(not exported)";

struct Amounts {
    std::size_t assets = 0, products = 0;
    std::uint64_t size = 0, memory = 0;
    double seconds = 0;

    void add(const Amounts& other) {
        assets += other.assets, products += other.products;
        size += other.size, memory += other.memory, seconds += other.seconds;
    }

    Json to_json() const {
        return {{"assets", assets}, {"products", products}, {"size", size}, {"memory", memory}, {"seconds", seconds}};
    }
};

/// One asset on one platform, as it was last built.
struct Line {
    std::string name, platform;
    /// By `groupings`.
    std::array<std::string, 4> groups;
    Amounts amounts;
    /// A model's parts may go to several.
    std::map<std::string, Amounts> by_pack;
    std::vector<std::string> uses, used_by;
};

std::string preset_of(const OpenProject& project, std::size_t asset) {
    const project::Choice choice = project.inventory.choice_for(asset);
    if (choice.compiler()) return choice.preset_giver() ? choice.preset_giver()->preset : "";
    const std::string& name = project.catalog().assets[asset].name;
    const std::string variant = name.substr(name.rfind('#') + 1);
    return variant != name && project.config.presets.contains(variant) ? variant : "";
}

std::optional<Line> measure(const OpenProject& project, const project::ShippingRules& rules, engine::Target target) {
    const engine::Catalog& catalog = project.catalog();
    const engine::Asset& asset = catalog.assets[target.asset];
    engine::Record record;
    if (!project.workspace.state().table(catalog.folder(target.platform)).find(asset.name, record)) return std::nullopt;
    const auto pack_of = [](const project::Shipping& one) { return one.is_exported ? one.pack : not_exported; };
    Line line{asset.name,
              catalog.platforms[target.platform],
              {rules.type_of(target.asset), std::string(folder_of(asset.name)), preset_of(project, target.asset),
               pack_of(rules.of_asset(target.asset, target.platform))},
              {.assets = 1, .seconds = record.seconds}};
    line.by_pack[line.groups.back()] = line.amounts;
    const auto shipping = rules.of_products(target.asset, target.platform, record.products);
    const std::string folder = project.workspace.platform_folder(catalog.folder(target.platform));
    for (std::size_t i = 0; i < shipping.size(); ++i) {
        const auto [size, memory] = compilers::footprint_of(join_path(folder, record.products[i].name));
        const Amounts one{.products = 1, .size = size, .memory = memory};
        line.amounts.add(one);
        line.by_pack[pack_of(shipping[i])].add(one);
    }
    return line;
}

std::vector<Line> measure_all(OpenProject& project) {
    engine::recall_requested(project.workspace, project.catalog());
    const engine::Selection selection = project.select();
    const engine::Catalog& catalog = project.catalog();
    const project::ShippingRules rules(project.config, project.scan_options, project.inventory);
    const Users users(project);
    std::vector<std::vector<Line>> by_asset(catalog.assets.size());
    parallel_for(by_asset.size(), 64, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const engine::Asset& asset = catalog.assets[i];
            for (std::size_t platform = 0; platform < catalog.platforms.size(); ++platform) {
                auto line = selection.includes(asset.name, asset.source) ? measure(project, rules, {i, platform})
                                                                         : std::nullopt;
                if (!line) continue;
                line->uses = assets_among(uses_of(project, asset));
                line->used_by = assets_among(users.of(asset));
                by_asset[i].push_back(std::move(*line));
            }
        }
    });
    std::vector<Line> lines;
    for (auto& some : by_asset) std::ranges::move(some, std::back_inserter(lines));
    std::ranges::stable_sort(lines, {}, &Line::name);
    return lines;
}

/// The largest first.
Json group(std::span<const Line> lines, std::size_t grouping) {
    std::map<std::pair<std::string, std::string>, Amounts> groups;
    for (const Line& line : lines) {
        const bool is_by_pack = grouping + 1 == groupings.size();
        for (const auto& [name, amounts] :
             is_by_pack ? line.by_pack : std::map<std::string, Amounts>{{line.groups[grouping], line.amounts}})
            groups[{line.platform, name}].add(amounts);
    }
    std::vector<Json> rows;
    for (const auto& [key, amounts] : groups)
        rows.emplace_back(Json{{"name", key.second}, {"platform", key.first}}).update(amounts.to_json());
    std::ranges::stable_sort(rows, std::greater(), [](const Json& row) { return row["size"].get<std::uint64_t>(); });
    return rows;
}

Json describe(const Line& line) {
    Json json{{"name", line.name}, {"platform", line.platform}};
    for (std::size_t i = 0; i < groupings.size(); ++i) json[groupings[i]] = line.groups[i];
    json.update(line.amounts.to_json());
    json.erase("assets");
    json["uses"] = line.uses;
    json["used_by"] = line.used_by;
    return json;
}

/// Leaves out those at zero.
Json top(std::span<const Line> lines, std::size_t count, double (*measure_of)(const Line&)) {
    std::vector<std::reference_wrapper<const Line>> order(lines.begin(), lines.end());
    std::erase_if(order, [&](const Line& line) { return measure_of(line) == 0; });
    std::ranges::stable_sort(order, std::greater(), measure_of);
    Json rows = Json::array();
    for (const Line& line : std::span(order).first(std::min(count, order.size()))) rows.push_back(describe(line));
    return rows;
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
std::string csv_cell(const Json& value) {
    if (value.is_number()) return value.dump();
    const std::string text =
        value.is_array() ? join(value.get<std::vector<std::string>>(), "; ") : value.get<std::string>();
    const std::string_view start = trim(text, " ").substr(0, 1);
    std::string cell = !start.empty() && start.find_first_of("=+-@\t\r\n") == 0 ? "\"'" : "\"";
    for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

void print_csv(const Json& columns, const Json& rows) {
    const auto print_row = [](const Json& row, const auto& cell_of) {
        std::vector<std::string> cells;
        for (const auto& item : row.items()) cells.push_back(cell_of(item));
        fmt::print("{}\r\n", join(cells, ","));
    };
    print_row(columns, [](const auto& item) { return item.key(); });
    for (const Json& row : rows) print_row(row, [](const auto& item) { return csv_cell(item.value()); });
}

void print_section(const std::string& title, const Json& rows, std::size_t most) {
    if (rows.empty()) return;
    const bool of_assets = rows.front().contains("used_by");
    Rows table{{title, "platform", of_assets ? "users" : "assets", "products", "size", "memory", "time"}};
    for (const Json& row : rows) {
        if (table.size() > most) break;
        table.push_back({row["name"].get<std::string>().empty() ? "(none)" : row["name"].get<std::string>(),
                         row["platform"], of_assets ? std::to_string(row["used_by"].size()) : row["assets"].dump(),
                         row["products"].dump(), describe_size(row["size"]), describe_size(row["memory"]),
                         describe_duration(row["seconds"])});
    }
    print_table(table);
    if (rows.size() > most) fmt::print("and {} more\n", rows.size() - most);
    fmt::print("\n");
}

} // namespace

int run_stats(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    OpenProject project(invocation, OpenProject::Access::Read);
    const std::vector<Line> lines = measure_all(project);
    Amounts total;
    for (const Line& line : lines) total.add(line.amounts);
    Json json{{"total", total.to_json()}};
    for (std::size_t i = 0; i < groupings.size(); ++i) json[std::string("by_") + groupings[i]] = group(lines, i);
    json["largest"] =
        top(lines, arguments.top, [](const Line& line) { return static_cast<double>(line.amounts.size); });
    json["slowest"] = top(lines, arguments.top, [](const Line& line) { return line.amounts.seconds; });
    json["most_used"] =
        top(lines, arguments.top, [](const Line& line) { return static_cast<double>(line.used_by.size()); });
    json["assets"] = Json::array();
    for (const Line& line : lines) json["assets"].push_back(describe(line));

    if (arguments.json) {
        print_json(json);
    } else if (arguments.csv && arguments.by.empty()) {
        print_csv(describe(Line()), json["assets"]);
    } else if (arguments.csv) {
        print_csv(group(std::vector{Line{.by_pack = {{"", {}}}}}, 0).front(), json["by_" + arguments.by]);
    } else if (!arguments.by.empty()) {
        print_section(arguments.by, json["by_" + arguments.by], SIZE_MAX);
    } else {
        for (const std::string grouping : groupings) print_section(grouping, json["by_" + grouping], arguments.top);
        for (const char* list : {"largest", "slowest"}) print_section(list, json[list], arguments.top);
        print_section("most used", json["most_used"], arguments.top);
    }
    std::fflush(stdout);
    invocation.console.say(lines.empty()
                               ? "Nothing has been built yet; run `smelt build`."
                               : fmt::format("{} in {}: {} on disk, {} in memory", count_of(total.products, "product"),
                                             count_of(total.assets, "asset"), describe_size(total.size),
                                             describe_size(total.memory)));
    return exit_success;
}

} // namespace smelt::cli

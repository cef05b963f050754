#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/config.hpp"
#include "dialects/cryengine/models/database.hpp"

#include <algorithm>

namespace smelt::cryengine {
namespace {

using Tags = std::span<const std::string>;
/// Takes the path and the tags in their comparable form.
using Condition = std::function<bool(std::string_view path, Tags tags)>;

std::string comparable(std::string_view text) {
    std::string folded = fold_case(text);
    std::ranges::replace(folded, '\\', '/');
    return folded;
}

std::vector<std::string> comparable(Tags tags) {
    std::vector<std::string> folded(tags.size());
    std::ranges::transform(tags, folded.begin(), [](const std::string& tag) { return comparable(tag); });
    return folded;
}

Condition read_condition(const ConfigNode& holder);

Condition read_combination(const ConfigNode& list, bool needs_all) {
    std::vector<Condition> parts(list.children.size());
    std::ranges::transform(list.children, parts.begin(), read_condition);
    return [parts = std::move(parts), needs_all](std::string_view path, Tags tags) {
        const auto holds = [&](const Condition& part) { return part(path, tags); };
        return needs_all ? std::ranges::all_of(parts, holds) : std::ranges::any_of(parts, holds);
    };
}

Condition read_test(const ConfigNode& test) {
    if (test.key == "and" || test.key == "or") return read_combination(test["conditions"], test.key == "and");
    if (test.key == "infolder") {
        return [folder = normal_path(trim(comparable(test["path"].text), "/"))](std::string_view path, Tags) {
            return is_within(folder_of(path), folder);
        };
    }
    if (test.key == "pathcontains") {
        return [part = comparable(test["path"].text)](std::string_view path, Tags) {
            return path.find(part) != path.npos;
        };
    }
    if (test.key == "namecontains") {
        return [part = comparable(test["substring"].text)](std::string_view path, Tags) {
            return without_extension(file_name_of(path)).find(part) != path.npos;
        };
    }
    if (test.key == "hastags") {
        return [wanted = comparable(test["tags"].texts())](std::string_view, Tags tags) {
            return std::ranges::all_of(wanted, [&](const std::string& tag) { return std::ranges::count(tags, tag); });
        };
    }
    throw unknown_name("condition", test.key,
                       std::vector<std::string>{"and", "or", "inFolder", "hasTags", "nameContains", "pathContains"});
}

/// An object whose one key is the kind of condition. An empty one takes nothing.
Condition read_condition(const ConfigNode& holder) {
    if (holder.children.empty()) return [](std::string_view, Tags) { return false; };
    if (holder.children.size() > 1) throw Error("a condition has more than one key", "combine them with `and` or `or`");
    const ConfigNode& test = holder.children.front();
    return [holds = read_test(test), is_negated = test["not"].flag()](std::string_view path, Tags tags) {
        return holds(path, tags) != is_negated;
    };
}

} // namespace

DatabaseTable::DatabaseTable(ByteView json, const std::string& file) {
    try {
        const ConfigNode root = read_json(json);
        for (const ConfigNode& entry : root["entries"].children) {
            std::string path = normal_path(entry["path"].text);
            if (!stays_inside(path)) throw Error("a database's path must lie below the root, unlike '" + path + "'");
            entries_.push_back({std::move(path), read_condition(entry["condition"])});
        }
    } catch (const Error& error) {
        throw Error(Place{file, error.diagnostic().place.line}, error.what());
    }
}

std::optional<std::string> DatabaseTable::database_for(std::string_view caf_path, Tags tags) const {
    const std::string path = comparable(normal_path(caf_path));
    const std::vector<std::string> folded = comparable(tags);
    for (const Entry& entry : entries_) {
        if (entry.takes(path, folded)) return entry.path;
    }
    return std::nullopt;
}

} // namespace smelt::cryengine

#include "dialects/source/project/mca.hpp"

#include "base/text.hpp"
#include "dialects/source/text/words.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace smelt::source {
namespace {

using Json = nlohmann::ordered_json;

Json spell(const Value& value);

/// A hotspot's switches have an object of their own.
Json spell_rectangle(const Settings& table) {
    Json rectangle, flags = Json::object();
    for (const auto& [key, member] : table.values) {
        (std::holds_alternative<bool>(member) ? flags : rectangle)[key] = spell(member);
    }
    rectangle["flags"] = std::move(flags);
    return rectangle;
}

Json spell(const Value& value) {
    const auto spell_one = []<typename T>(const T& held) {
        Json json = Json::array();
        if constexpr (std::is_same_v<T, std::string>) {
            json = upper_case(held);
        } else if constexpr (std::is_same_v<T, std::vector<std::string>>) {
            for (const std::string& word : held) json.push_back(upper_case(word));
        } else if constexpr (std::is_same_v<T, std::vector<Settings>>) {
            for (const Settings& table : held) json.push_back(spell_rectangle(table));
        } else {
            json = held;
        }
        return json;
    };
    return std::visit(spell_one, value);
}

/// In the manner of `before`.
std::string to_text(const Json& json, std::string_view before) {
    const std::size_t second_line = std::min(before.find('\n'), before.size() - 1) + 1;
    const std::string_view indent =
        before.substr(second_line, before.find_first_not_of(" \t", second_line) - second_line);
    const std::string plain = indent.empty() ? json.dump(4) : json.dump(static_cast<int>(indent.size()), indent[0]);

    const auto lines = split(plain, '\n');
    const std::string_view line_end = before.find("\r\n") == before.npos ? "\n" : "\r\n";
    std::string text(before.substr(0, before.size() - without_byte_order_mark(before).size()));
    text += join(std::vector<std::string>(lines.begin(), lines.end()), line_end);
    return before.ends_with('\n') ? text.append(line_end) : text;
}

std::string with_patch(std::string_view text, const Json& before, const Json& patch) {
    Json after = before;
    after.merge_patch(patch);
    return after == before ? std::string(text) : to_text(after, text);
}

} // namespace

std::string new_mca(std::string_view seed, const Json& fields) {
    const std::string hex = digest_of(as_bytes(seed)).hex();
    // A UUID of version 8, the kind whose bits are the maker's choice.
    Json json{{"id", fmt::format("{}-{}-8{}-8{}-{}", hex.substr(0, 8), hex.substr(8, 4), hex.substr(12, 3),
                                 hex.substr(15, 3), hex.substr(18, 12))}};
    json.merge_patch(fields);
    return json.dump(4, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string with_fields(std::string_view text, const std::string& file, const Json& fields) {
    return with_patch(text, parse_mca(text, file), fields);
}

std::string with_options(std::string_view text, const std::string& file, const project::SettingChanges& changes) {
    const Json before = parse_mca(text, file);
    Json options = Json::object();
    for (const auto& [key, value] : changes.values) {
        const Option& option = mca_option(key);
        options[key] = value ? spell(option.accept(*value)) : Json();
        if (value && key == "gammaCorrectAmount") options[key] = options[key].dump();
    }
    const bool adds_nothing = !before.contains("vtfOptions") && std::ranges::all_of(options, &Json::is_null);
    return adds_nothing ? std::string(text) : with_patch(text, before, {{"vtfOptions", options}});
}

} // namespace smelt::source

#include "edit/toml_text.hpp"

#include "base/text.hpp"
#include "base/toml.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

namespace smelt::edit {
namespace {

const char* line_ending(const std::string& toml) {
    return toml.find("\r\n") == toml.npos ? "\n" : "\r\n";
}

/// The length of the string at the start of valid TOML, with its quotes.
std::size_t string_length(std::string_view rest) {
    const char quote = rest.front();
    const std::string fence(rest.starts_with(std::string(3, quote)) ? 3 : 1, quote);
    std::size_t end = fence.size();
    while (end < rest.size() && !rest.substr(end).starts_with(fence)) end += rest[end] == '\\' && quote == '"' ? 2 : 1;
    end += fence.size();
    // A long string may end with quotes of its own.
    while (fence.size() > 1 && end < rest.size() && rest[end] == quote) ++end;
    return end;
}

/// Of the string, comment or single character at the start of valid TOML.
std::size_t token_length(std::string_view rest) {
    if (rest.front() == '"' || rest.front() == '\'') return string_length(rest);
    return rest.front() == '#' ? std::min(rest.find_first_of("\r\n"), rest.size()) : 1;
}

/// Where the value that starts at `at` ends.
std::size_t value_end(std::string_view toml, std::size_t at) {
    std::size_t end = at;
    for (int depth = 0; at < toml.size(); at += token_length(toml.substr(at))) {
        const char c = toml[at];
        if (depth == 0 && std::string_view("\r\n#,}").find(c) != toml.npos) break;
        depth += (c == '[' || c == '{') - (c == ']' || c == '}');
        if (c != ' ' && c != '\t') end = at + token_length(toml.substr(at));
    }
    return end;
}

/// `key = value` by its offsets.
struct Assignment {
    std::size_t key = 0;
    std::size_t value = 0;
    std::size_t end = 0;
};

struct Outline {
    std::vector<Assignment> assignments;
    /// Where a table may take another key: after a `{`, or at the end of a table's lines.
    std::vector<std::size_t> openings;
};

Outline outline_of(std::string_view toml) {
    Outline outline;
    const std::size_t start = toml.size() - without_byte_order_mark(toml).size();
    std::size_t key = start, last_end = start;
    const auto end_of_line = [&](std::size_t at) { return std::min(toml.find('\n', at), toml.size() - 1) + 1; };
    for (std::size_t at = start; at < toml.size(); at += token_length(toml.substr(at))) {
        const char c = toml[at];
        if (c == '\n' || c == '{' || c == ',') key = at + 1;
        if (c == '{') outline.openings.push_back(at + 1);
        if (c == '[' && at >= last_end) outline.openings.push_back(std::exchange(last_end, end_of_line(at)));
        if (c != '=') continue;
        const std::size_t value = toml.find_first_not_of(" \t", at + 1);
        outline.assignments.push_back({toml.find_first_not_of(" \t", key), value, value_end(toml, value)});
        last_end = std::max(last_end, end_of_line(outline.assignments.back().end));
    }
    outline.openings.push_back(toml.size());
    return outline;
}

/// Nothing if it is absent, or the text is no TOML.
std::optional<Value> value_at(const std::string& toml, std::span<const std::string> path) try {
    const TomlNode document = parse_toml(toml, "");
    const TomlNode* node = &document;
    for (const std::string& key : path) node = node ? find_key(*node, key) : nullptr;
    return node ? std::optional(node->value()) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;
}

/// A key can be spelled in many ways, so the parser is asked which assignment is its own.
std::optional<Assignment> find_assignment(const std::string& toml, std::span<const std::string> path) {
    const std::string mark = "\x01";
    for (const Assignment& one : outline_of(toml).assignments) {
        if (value_at(std::string(toml).replace(one.value, one.end - one.value, toml_string(mark)), path) == Value(mark))
            return one;
    }
    return std::nullopt;
}

void erase(std::string& toml, Assignment one) {
    const std::size_t next = std::min(toml.find_first_not_of(" \t", one.end), toml.size());
    const std::size_t previous = one.key == 0 ? toml.npos : toml.find_last_not_of(" \t", one.key - 1);
    one.end = next;
    if (toml[next] == ',') {
        one.end = toml.find_first_not_of(" \t", next + 1);
    } else if (toml[next] == '}') {
        if (toml[previous] == ',') one.key = previous;
    } else if (toml[next] != '#') {
        one = {previous + 1, 0, std::min(toml.find('\n', next), toml.size() - 1) + 1};
    }
    toml.erase(one.key, one.end - one.key);
}

bool insert(std::string& toml, std::span<const std::string> path, const std::string& spelled) {
    const auto spell_key = [](const std::string& key) {
        const auto is_bare = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-'; };
        return std::ranges::all_of(key, is_bare) ? key : toml_string(key);
    };
    std::vector<std::string> keys;
    for (const std::string& key : path | std::views::reverse) {
        keys.insert(keys.begin(), spell_key(key));
        for (const std::size_t at : outline_of(toml).openings) {
            const std::string_view before = without_byte_order_mark(std::string_view(toml).substr(0, at));
            std::string text = join(keys, ".") + " = " + spelled;
            if (before.ends_with('{') && at < toml.size()) {
                text += trim(std::string_view(toml).substr(at)).starts_with('}') ? "" : ", ";
            } else {
                if (!before.empty() && !before.ends_with('\n')) text.insert(0, line_ending(toml));
                text += line_ending(toml);
            }
            text = std::string(toml).insert(at, text);
            if (!value_at(text, path)) continue;
            toml = std::move(text);
            return true;
        }
    }
    return false;
}

} // namespace

bool set_key(std::string& toml, std::span<const std::string> path, const std::optional<std::string>& spelled) {
    if (!value_at(toml, path)) return !spelled || insert(toml, path, *spelled);
    const auto found = find_assignment(toml, path);
    if (found && spelled) toml.replace(found->value, found->end - found->value, *spelled);
    if (found && !spelled) erase(toml, *found);
    return found.has_value();
}

std::string toml_string(std::string_view text) {
    std::string spelled = "\"";
    for (const unsigned char c : text) {
        if (c == '"' || c == '\\') spelled += '\\';
        spelled += c < ' ' || c == 0x7f ? fmt::format("\\u{:04x}", c) : std::string(1, static_cast<char>(c));
    }
    return spelled + '"';
}

void replace_string(std::string& toml, int line, const std::string& value, const std::string& spelled) {
    int current_line = 1;
    for (std::size_t at = 0, length = 0; at < toml.size(); at += length) {
        const std::string_view rest = std::string_view(toml).substr(at);
        const bool is_string = rest.front() == '"' || rest.front() == '\'';
        length = token_length(rest);
        if (is_string && current_line >= line && !trim(rest.substr(length)).starts_with('=') &&
            parse_toml(fmt::format("text = {}", rest.substr(0, length)), "").children.front().held == Value(value)) {
            toml.replace(at, length, spelled);
            return;
        }
        current_line += static_cast<int>(std::ranges::count(rest.substr(0, length), '\n'));
    }
}

void prepend_line(std::string& toml, const std::string& line) {
    toml.insert(toml.size() - without_byte_order_mark(toml).size(), line + line_ending(toml));
}

void append_lines(std::string& toml, const std::vector<std::string>& lines) {
    const char* ending = line_ending(toml);
    if (!toml.empty() && !toml.ends_with('\n')) toml += ending;
    for (const std::string& line : lines) toml += line + ending;
}

bool add_table(std::string& toml, const std::string& key, const std::vector<std::string>& assignments) {
    const TomlNode document = parse_toml(toml, "");
    const TomlNode* list = find_key(document, key);
    std::string text = toml;
    const std::string_view line = list ? split(text, '\n').at(list->place.line - 1) : "";
    if (const auto bracket = line.find('[', line.find('=')); bracket != line.npos) {
        text.insert(line.data() - text.data() + bracket + 1, '{' + join(assignments, ", ") + "}, ");
    } else {
        append_lines(text, {"", "[[" + key + "]]"});
        append_lines(text, assignments);
    }
    try {
        parse_toml(text, "");
    } catch (const Error&) {
        return false;
    }
    toml = std::move(text);
    return true;
}

} // namespace smelt::edit

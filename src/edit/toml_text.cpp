#include "edit/toml_text.hpp"

#include "base/text.hpp"
#include "base/toml.hpp"

#include <fmt/core.h>

#include <algorithm>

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

} // namespace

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
        length = is_string ? string_length(rest) : rest.front() == '#' ? std::min(rest.find('\n'), rest.size()) : 1;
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

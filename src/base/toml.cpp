#include "base/toml.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>

namespace smelt {
namespace {

/// Each dot of a key is a level of recursion in the parser.
constexpr std::ptrdiff_t most_dots_in_a_key = 1000;

[[noreturn]] void refuse(const TomlNode& node, std::string_view wanted) {
    throw Error(node.place, fmt::format("'{}' must be {}", node.key, wanted));
}

template <typename T>
const T& held_as(const TomlNode& node, std::string_view wanted) {
    const T* value = node.kind == TomlNode::Kind::Single ? std::get_if<T>(&node.held) : nullptr;
    if (!value) refuse(node, wanted);
    return *value;
}

Value convert_value(const toml::node& from, const TomlNode& node) {
    if (const auto* flag = from.as_boolean()) return flag->get();
    if (const auto* integer = from.as_integer()) return integer->get();
    if (const auto* number = from.as_floating_point()) return number->get();
    if (const auto* text = from.as_string()) return text->get();
    if (const auto* array = from.as_array()) {
        std::vector<double> numbers;
        std::vector<std::string> texts;
        for (const toml::node& item : *array) {
            if (item.is_number()) numbers.push_back(item.value_or(0.0));
            if (item.is_string()) texts.push_back(item.as_string()->get());
        }
        if (numbers.size() == array->size()) return numbers;
        if (texts.size() == array->size()) return texts;
    }
    refuse(node, "true, false, a number, a text, or a list of numbers or of texts");
}

TomlNode convert(const toml::node& from, std::string key, Place place) {
    TomlNode node{std::move(key), std::move(place)};
    const auto at = [&](const toml::source_region& region) {
        return Place{node.place.file, static_cast<int>(region.begin.line)};
    };
    if (const auto* table = from.as_table()) {
        for (const auto& [name, child] : *table) {
            node.children.push_back(convert(child, std::string(name.str()), at(name.source())));
        }
        std::ranges::stable_sort(node.children, {}, [](const TomlNode& child) { return child.place.line; });
    } else if (from.is_array_of_tables()) {
        node.kind = TomlNode::Kind::Tables;
        for (const toml::node& item : *from.as_array()) {
            node.children.push_back(convert(item, node.key, at(item.source())));
        }
    } else {
        node.kind = TomlNode::Kind::Single;
        node.held = convert_value(from, node);
    }
    return node;
}

/// Where the string that opens at `start` has its last quote. The parser will report one that has no end.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    const char quote = text[start];
    const std::string triple(3, quote);
    const bool is_triple = text.substr(start).starts_with(triple);
    for (std::size_t at = start + (is_triple ? 3 : 1); at < text.size(); ++at) {
        if (text[at] == '\\' && quote == '"') {
            ++at;
        } else if (is_triple && text.substr(at).starts_with(triple)) {
            // It may itself end with quotes.
            return std::min(text.find_first_not_of(quote, at), text.size()) - 1;
        } else if (!is_triple && text[at] == quote) {
            return at;
        }
    }
    return text.size();
}

/// A key in an inline table continues the keys around it.
void refuse_deep_keys(std::string_view text, const std::string& file) {
    std::vector<std::ptrdiff_t> dots_around{0};
    std::ptrdiff_t dots = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (c == '"' || c == '\'') at = end_of_string(text, at);
        if (c == '#') at = std::min(text.find('\n', at), text.size()) - 1;
        if (c == '[' || c == '{') dots_around.push_back(dots);
        if ((c == ']' || c == '}') && dots_around.size() > 1) dots_around.pop_back();
        if (c == ',' || c == '\n') dots = dots_around.back();
        if (c == '.' && ++dots > most_dots_in_a_key) {
            const Place place{file, 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'))};
            throw Error(place, fmt::format("a key has more than {} parts", most_dots_in_a_key));
        }
    }
}

/// The parser's messages begin "Error while parsing", which would follow our own "error:".
std::string reworded(std::string_view description) {
    constexpr std::string_view opening = "Error while parsing ";
    if (description.starts_with(opening)) description.remove_prefix(opening.size());
    return fmt::format("bad TOML in {}", description);
}

} // namespace

Value TomlNode::value() const {
    if (kind == Kind::Single) return held;
    std::vector<Settings> list;
    for (const TomlNode& one : kind == Kind::Table ? std::span(this, 1) : std::span(children)) {
        Settings& settings = list.emplace_back();
        for (const TomlNode& child : one.children) settings.values[child.key] = child.value();
    }
    return list;
}

bool TomlNode::flag() const {
    return held_as<bool>(*this, "true or false");
}

double TomlNode::positive_number() const {
    constexpr std::string_view wanted = "a number above 0, and at most 1000000000";
    const auto* integer = std::get_if<std::int64_t>(&held);
    const double number = integer ? static_cast<double>(*integer) : held_as<double>(*this, wanted);
    if (!(number > 0 && number <= 1e9)) refuse(*this, wanted);
    return number;
}

const std::string& TomlNode::text() const {
    const auto& text = held_as<std::string>(*this, "a text in quotes");
    if (text.empty()) throw Error(place, fmt::format("'{}' is empty", key), "give it a value, or leave it out");
    return text;
}

std::vector<std::string> TomlNode::texts() const {
    if (std::holds_alternative<std::string>(held)) return {text()};
    return held_as<std::vector<std::string>>(*this, "a list of one or more texts");
}

std::span<const TomlNode> TomlNode::table() const {
    if (kind != Kind::Table) refuse(*this, "a table");
    return children;
}

std::span<const TomlNode> TomlNode::tables() const {
    if (kind != Kind::Tables) refuse(*this, fmt::format("written [[{}]], with two brackets", key));
    return children;
}

TomlNode parse_toml(std::string_view text, const std::string& file) {
    if (text.size() > largest_toml) throw Error(Place{file}, "the file is larger than " + describe_size(largest_toml));
    refuse_utf16(text, {file, 1});
    int number = 0;
    for (const auto line : split(text, '\n')) {
        const Place place{file, ++number};
        if (!is_utf8(line) || line.find('\0') != line.npos) {
            throw Error(place, "this isn't UTF-8 text", "save it as UTF-8");
        }
    }
    refuse_deep_keys(text, file);
    try {
        return convert(toml::parse(text), "", {file});
    } catch (const toml::parse_error& error) {
        throw Error(Place{file, static_cast<int>(error.source().begin.line)}, reworded(error.description()));
    }
}

const TomlNode* find_key(const TomlNode& table, std::string_view key) {
    const auto keys = table.table();
    const auto found = std::ranges::find(keys, key, &TomlNode::key);
    return found == keys.end() ? nullptr : &*found;
}

void refuse_key(const TomlNode& node, const std::vector<std::string>& valid) {
    throw unknown_name("key", node.key, valid).at(node.place);
}

} // namespace smelt

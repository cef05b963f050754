#include "script/tool/tokens.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"

#include <fmt/core.h>

#include <utility>

namespace smelt::script {
namespace {

const std::string& value_of(std::string_view name, const Tokens& tokens) {
    if (const auto found = tokens.values.find(name); found != tokens.values.end()) return found->second;
    const std::string_view list = name.substr(0, name.find('['));
    std::size_t length = 0;
    while (tokens.values.contains(fmt::format("{}[{}]", list, length))) ++length;
    if (length > 0) {
        throw Error(fmt::format("there is no $({})", name), fmt::format("the last is $({}[{}])", list, length - 1));
    }
    std::vector<std::string> valid;
    valid.reserve(tokens.values.size());
    for (const auto& entry : tokens.values) valid.push_back(entry.first);
    const std::string guess = did_you_mean(name, valid);
    throw Error(fmt::format("unknown token $({})", name),
                guess.empty() ? "write $$ for a dollar sign, or choose from " + join(valid, ", ") : guess);
}

/// Removes the token or the plain character that `text` starts with, and returns what it stands for.
std::string take_piece(std::string_view& text, const Tokens& tokens) {
    const auto take = [&](std::size_t size) { return std::exchange(text, text.substr(size)).substr(0, size); };
    if (text.starts_with("$$")) return std::string(take(2).substr(1));
    if (text.starts_with("$(")) {
        const auto end = text.find(')');
        if (end == text.npos) throw Error(fmt::format("'{}' isn't closed", text), "write $$ for a dollar sign");
        return value_of(take(end + 1).substr(2, end - 2), tokens);
    }
    if (!tokens.captures.empty() && text.size() > 1 && text[0] == '$' && text[1] >= '0' && text[1] <= '9') {
        const std::size_t index = take(2)[1] - '0';
        if (index < tokens.captures.size()) return tokens.captures[index];
        throw Error(
            fmt::format("there is no ${}: the pattern has {}", index, count_of(tokens.captures.size() - 1, "capture")));
    }
    if (tokens.environment && text[0] == '%') {
        const auto end = text.find_first_of("%/", 1);
        if (end != text.npos && end > 1 && text[end] == '%')
            return tokens.environment(take(end + 1).substr(1, end - 1));
    }
    return std::string(take(1));
}

} // namespace

Tokens name_tokens(std::string_view name) {
    return {{{"Name", std::string(name)},
             {"Stem", std::string(without_extension(name))},
             {"Folder", std::string(name.substr(0, name.size() - file_name_of(name).size()))}}};
}

std::string expand(std::string_view text, const Tokens& tokens) {
    std::string expanded;
    while (!text.empty()) expanded += take_piece(text, tokens);
    return expanded;
}

std::string expand_argument(std::string_view text, const Tokens& tokens) {
    std::string expanded;
    while (!text.empty()) {
        const bool is_token = text[0] == '$';
        const std::string piece = take_piece(text, tokens);
        if (is_token && expanded.empty() && piece.find_first_of("-@") == 0) expanded = "./";
        expanded += piece;
    }
    if (expanded.find('\0') != expanded.npos)
        throw Error("an argument holds a zero byte, which no program can be given");
    return expanded;
}

bool has_token(std::string_view text, std::string_view opening) {
    for (; !text.empty(); text.remove_prefix(text.starts_with("$$") ? 2 : 1)) {
        if (text.starts_with(opening)) return true;
    }
    return false;
}

} // namespace smelt::script

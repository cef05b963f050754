// Escapes follow `munge` in GCC's libcpp/mkdeps.cc, which Clang copies: 2N+1 backslashes before a blank are N
// backslashes and that blank, "\#" is '#', "$$" is '$', and any other backslash is itself. glslangValidator also
// puts one before ':', '[' and ']'.

#include "script/tool/depfile.hpp"
#include "base/utf16.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

namespace smelt::script {
namespace {

bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

/// Removes the word that `line` starts with, and returns it without its escapes.
std::string take_word(std::string_view& line) {
    std::string word;
    while (!line.empty() && !is_blank(line[0])) {
        const std::size_t slashes = std::min(line.find_first_not_of('\\'), line.size());
        if (slashes > 0 && slashes < line.size() && is_blank(line[slashes])) {
            word.append(slashes / 2, '\\');
            word += line.substr(slashes, slashes % 2);
            line.remove_prefix(slashes + slashes % 2);
        } else if (line.starts_with("$$") || (slashes == 1 && line.find_first_of("#:[]") == 1)) {
            word += line[1];
            line.remove_prefix(2);
        } else {
            const std::size_t plain = std::max<std::size_t>(slashes, 2) - 1;
            word += line.substr(0, plain);
            line.remove_prefix(plain);
        }
    }
    return word;
}

/// A colon that a blank follows comes first, since names may hold colons.
std::size_t find_separator(std::string_view rule) {
    for (auto at = rule.find(':'); at != rule.npos; at = rule.find(':', at + 1)) {
        const bool escaped = at > 0 && rule[at - 1] == '\\';
        if (!escaped && (at + 1 == rule.size() || is_blank(rule[at + 1]))) return at;
    }
    return rule.find(':');
}

void read_rule(std::string_view rule, int line, std::set<std::string>& files) {
    if (trim(rule).empty() || trim(rule).starts_with('#')) return;
    const std::size_t separator = find_separator(rule);
    if (separator == rule.npos || rule.find('\0') != rule.npos) {
        throw Error(fmt::format("line {} of the depfile is no Makefile rule", line), "write 'TARGET: FILE FILE'");
    }
    if (trim(rule.substr(0, separator)) == ".PHONY") return;
    rule.remove_prefix(separator + 1);
    for (;;) {
        rule.remove_prefix(std::min(rule.find_first_not_of(" \t"), rule.size()));
        if (rule.empty() || rule[0] == '#') return;
        if (std::string word = take_word(rule); word != "|") files.insert(std::move(word));
    }
}

} // namespace

std::vector<std::string> read_depfile(std::string_view text) {
    try {
        refuse_utf16(text);
    } catch (const Error& error) {
        throw Error(fmt::format("the depfile can't be read: {}", error.what()));
    }
    std::set<std::string> files;
    std::string rule;
    int number = 0;
    for (std::string_view line : split(without_byte_order_mark(text), '\n')) {
        ++number;
        if (line.ends_with('\r')) line.remove_suffix(1);
        if (line.find('\r') != line.npos) throw Error("the depfile's lines end with CR alone", "use LF or CRLF");
        rule += line;
        if (line.ends_with('\\')) {
            rule.back() = ' ';
        } else {
            read_rule(std::exchange(rule, {}), number, files);
        }
    }
    read_rule(rule, number, files);
    return {files.begin(), files.end()};
}

} // namespace smelt::script

#include "blk/statements.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace smelt::blk {
namespace {

constexpr std::string_view blanks{" \t\x1a\0", 4};
constexpr std::string_view no_break_space = "\xc2\xa0";

} // namespace

bool is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
           std::string_view("_.~-").find(c) != std::string_view::npos;
}

StatementReader::StatementReader(std::string_view text, std::string file, Warn warn)
    : text_(text), file_(std::move(file)), warn_(std::move(warn)),
      at_(text.size() - without_byte_order_mark(text).size()) {
    if (!text.empty() && text[0] >= 0 && text[0] <= 5) throw Error(place(), "this is a binary BLK", "save it as text");
    refuse_utf16(text, place());
}

Statement StatementReader::next() {
    using Kind = Statement::Kind;
    skip_space();
    Statement statement{.place = place(), .begin = at_, .end = at_};
    if (at_ == text_.size()) return statement;
    if (skip("}")) return {.kind = Kind::Close, .place = place(), .begin = statement.begin, .end = at_};

    statement.name = read_name();
    skip_space();
    if (skip("{")) {
        statement.kind = Kind::Open;
        value_end_ = at_;
    } else if (skip(":")) {
        statement.kind = Kind::Parameter;
        read_parameter(statement);
    } else if (fold_case(statement.name) == "include") {
        statement.kind = Kind::Include;
        if (statement.values.emplace_back(read_value()).empty())
            throw Error(statement.place, "this include names no file");
    } else if (sees("=")) {
        throw Error(place(), fmt::format("'{}' has no type", statement.name), "write it as name:t=\"text\", say");
    } else {
        throw Error(statement.place, fmt::format("expected ':' or '{{' after '{}'", statement.name));
    }
    statement.end = value_end_;
    return statement;
}

void StatementReader::read_parameter(Statement& statement) {
    skip_space();
    if (sees("=")) {
        warn_(place(), fmt::format("'{}' has no type, so it is read as text; Dagor needs `:t=`", statement.name));
    } else {
        statement.type = read_type();
    }
    skip_space();
    statement.is_array = skip("[]");
    skip_space();
    if (!skip("=")) refuse("'='");
    skip_space(false);
    if (at_line_end()) throw Error(place(), fmt::format("'{}' has no value on the line of its '='", statement.name));
    if (!statement.is_array) return statement.values.push_back(read_value());

    if (!skip("[")) refuse("'['");
    for (skip_space(); !skip("]"); skip_space()) {
        if (at_ == text_.size() || sees("}"))
            throw Error(statement.place, "this array isn't closed", "its last value needs a ';' before the ']'");
        statement.values.push_back(read_value());
    }
    value_end_ = at_;
}

Type StatementReader::read_type() {
    const std::string word = read_word();
    std::vector<std::string> known;
    for (int type = 0; type <= static_cast<int>(Type::Matrix); ++type) {
        if (known.emplace_back(to_string(static_cast<Type>(type))) == word) return static_cast<Type>(type);
    }
    throw Error(place(), fmt::format("unknown type '{}'", word), "the types are " + join(known, ", "));
}

std::string StatementReader::read_name() {
    if (sees("\"") || sees("'")) return read_quoted();
    if (sees("@")) return read_unquoted_directive();
    if (sees(";")) refuse("a name", "a ';' can only end a value");
    std::string name = read_word();
    if (name.empty()) refuse("a name", "put other characters than letters, digits and _.~- in quotes");
    return name;
}

std::string StatementReader::read_word() {
    const std::size_t begin = at_;
    while (at_ < text_.size() && is_name_character(text_[at_])) ++at_;
    return std::string(text_.substr(begin, at_ - begin));
}

/// As Dagor's manual writes some.
std::string StatementReader::read_unquoted_directive() {
    const std::size_t begin = at_++;
    read_word();
    if (skip(":")) read_word();
    if (skip("[")) read_word(), skip("]");
    std::string name(text_.substr(begin, at_ - begin));
    warn_(place(), fmt::format("Dagor needs quotes around {}", name));
    return name;
}

std::string StatementReader::read_value() {
    const bool is_quoted = sees("\"") || sees("'");
    std::string value = is_quoted ? read_quoted() : read_bare();
    skip_space(is_quoted);
    if (skip(";")) value_end_ = at_;
    return value;
}

std::string StatementReader::read_quoted() {
    const Place start = place();
    const std::string triple(3, text_[at_]);
    const bool is_triple = sees(triple);
    const std::string_view quote = std::string_view(triple).substr(is_triple ? 0 : 2);
    skip(quote);
    if (const auto filled = text_.find_first_not_of(" \t\r", at_);
        is_triple && filled != text_.npos && text_[filled] == '\n') {
        while (at_ <= filled) advance();
    }
    std::string value;
    while (!skip(quote)) {
        const bool is_escaped = skip("~");
        if (at_ == text_.size() || (!is_triple && at_line_end()))
            throw Error(start, "this text isn't closed", is_escaped ? "write a '~' as ~~" : "");
        const char c = text_[at_];
        advance();
        if (is_escaped) value += c == 'n' ? '\n' : c == 'r' ? '\r' : c == 't' ? '\t' : c;
        if (!is_escaped && c != '\r') value += c;
    }
    if (is_triple && value.size() > 1 && value.ends_with('\n')) value.pop_back();
    value_end_ = at_;
    return value;
}

std::string StatementReader::read_bare() {
    std::string value;
    std::size_t filled = 0;
    value_end_ = at_;
    for (const int line = line_; line_ == line && !at_line_end() && !sees(";") && !sees("}") && !sees("//");) {
        if (sees("/*")) {
            skip_block_comment();
        } else if (skip(no_break_space)) {
            value += no_break_space;
        } else if (value += text_[at_++]; blanks.find(value.back()) == blanks.npos) {
            filled = value.size();
            value_end_ = at_;
        }
    }
    value.resize(filled);
    return value;
}

void StatementReader::skip_space(bool across_lines) {
    while (at_ < text_.size()) {
        if (blanks.find(text_[at_]) != blanks.npos || (across_lines && at_line_end())) {
            advance();
        } else if (sees("//")) {
            at_ = std::min(text_.find_first_of("\r\n", at_), text_.size());
        } else if (sees("/*")) {
            skip_block_comment();
        } else if (skip(no_break_space)) {
            if (!std::exchange(has_seen_no_break_space_, true))
                warn_(place(), "this file has no-break spaces, which Dagor doesn't take for spaces");
        } else {
            return;
        }
    }
}

void StatementReader::skip_block_comment() {
    const Place start = place();
    skip("/*");
    for (std::size_t depth = 1; depth > 0;) {
        if (at_ == text_.size()) throw Error(start, "this comment isn't closed", "each /* inside it needs a */ too");
        if (skip("/*")) {
            ++depth;
        } else if (skip("*/")) {
            --depth;
        } else {
            advance();
        }
    }
}

bool StatementReader::skip(std::string_view word) {
    const bool found = sees(word);
    if (found) at_ += word.size();
    return found;
}

void StatementReader::advance() {
    if (at_line_end() && !sees("\r\n")) ++line_;
    ++at_;
}

void StatementReader::refuse(const std::string& expected, const std::string& hint) const {
    constexpr std::size_t longest = 24;
    const std::string_view rest = text_.substr(at_, longest), found = rest.substr(0, rest.find_first_of("\r\n"));
    throw Error(place(), fmt::format("expected {}{}", expected, found.empty() ? "" : fmt::format(" at '{}'", found)),
                hint);
}

} // namespace smelt::blk

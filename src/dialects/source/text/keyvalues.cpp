#include "dialects/source/text/keyvalues.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::source {
namespace {

constexpr std::string_view whitespace = " \t\r\n\v\f";

struct Token {
    enum class Kind { Text, Bracketed, Open, Close, End };

    Kind kind = Kind::End;
    /// Without quotes, but with brackets.
    std::string_view text;
    int line = 0;
};
using Kind = Token::Kind;

/// A copy looks ahead.
class Lexer {
public:
    Lexer(std::string_view text, const std::string& file) : rest_(text), file_(&file) {}

    Token next() {
        skip_blanks();
        const int line = line_;
        if (rest_.empty()) return {Kind::End, {}, line};
        if (rest_[0] == '{') return {Kind::Open, take(1), line};
        if (rest_[0] == '}') return {Kind::Close, take(1), line};
        if (rest_[0] == '"') {
            const std::size_t end = rest_.find('"', 1);
            if (end == rest_.npos) fail(line, "this quote is never closed");
            return {Kind::Text, take(end + 1).substr(1, end - 1), line};
        }
        if (rest_[0] == '[') {
            const std::size_t end = rest_.find_first_of("]\r\n");
            if (end == rest_.npos || rest_[end] != ']') fail(line, "this '[' is never closed");
            return {Kind::Bracketed, take(end + 1), line};
        }
        return {Kind::Text, take(rest_.find_first_of(" \t\r\n\v\f\"{}")), line};
    }

    Token peek() const { return Lexer(*this).next(); }

    [[noreturn]] void fail(int line, std::string problem) const {
        throw Error(Place{*file_, line}, std::move(problem));
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = rest_.substr(0, count);
        for (std::size_t i = 0; i < taken.size(); ++i) {
            if (rest_[i] == '\n' || (rest_[i] == '\r' && !rest_.substr(i).starts_with("\r\n"))) ++line_;
        }
        rest_.remove_prefix(taken.size());
        return taken;
    }

    void skip_blanks() {
        while (true) {
            take(rest_.find_first_not_of(whitespace));
            if (rest_.starts_with("//")) {
                take(rest_.find_first_of("\r\n"));
            } else if (rest_.starts_with("/*")) {
                const std::size_t end = rest_.find("*/", 2);
                if (end == rest_.npos) fail(line_, "this comment is never closed");
                take(end + 2);
            } else {
                return;
            }
        }
    }

    std::string_view rest_;
    const std::string* file_;
    int line_ = 1;
};

/// Whether a value comes next. One on a later line counts only if it doesn't look like the next key.
bool has_value(Lexer ahead, const Token& key) {
    const Token value = ahead.next(), after = ahead.next();
    // A vector that lacks its quotes looks like a block's condition.
    if (value.kind == Kind::Bracketed) return after.kind != Kind::Open;
    if (value.kind != Kind::Text) return false;
    if (value.line == key.line) return true;
    const bool starts_entry = after.kind == Kind::Open || (after.kind == Kind::Text && after.line == value.line);
    return !starts_entry && !value.text.starts_with('$') && !value.text.starts_with('%');
}

void read_block(Lexer& lexer, KeyValue& block, int depth) {
    if (depth > max_keyvalues_depth) {
        lexer.fail(block.line, fmt::format("blocks nest more than {} deep", max_keyvalues_depth));
    }
    for (Token key = lexer.next(); key.kind != (depth == 0 ? Kind::End : Kind::Close); key = lexer.next()) {
        if (key.kind == Kind::End) lexer.fail(block.line, fmt::format("the block '{}' is never closed", block.key));
        if (key.kind == Kind::Close) lexer.fail(key.line, "this '}' closes nothing");
        if (key.kind != Kind::Text) lexer.fail(key.line, fmt::format("a key must come before '{}'", key.text));

        KeyValue entry{.key = std::string(key.text), .line = key.line};
        const bool is_pair = has_value(lexer, key);
        if (is_pair) entry.value = lexer.next().text;
        if (lexer.peek().kind == Kind::Bracketed) entry.condition = trim(lexer.next().text, "[] \t");
        if (!is_pair && lexer.peek().kind == Kind::Open) {
            lexer.next();
            entry.is_block = true;
            read_block(lexer, entry, depth + 1);
        }
        block.children.push_back(std::move(entry));
    }
}

/// For one test, such as "!$X360".
bool holds_on_pc(std::string_view test) {
    const std::string name = fold_case(trim(test, " \t!$()"));
    return (name == "win32" || name == "windows") != trim(test, " \t(").starts_with('!');
}

} // namespace

bool KeyValue::is(std::string_view name) const {
    return fold_case(key) == fold_case(name);
}

bool KeyValue::applies() const {
    // Splitting at a doubled operator leaves an empty part in the middle.
    const auto all_hold = [](std::string_view tests) {
        return !tests.empty() &&
               std::ranges::all_of(split(tests, '&'), [](auto test) { return test.empty() || holds_on_pc(test); });
    };
    return condition.empty() || std::ranges::any_of(split(condition, '|'), all_hold);
}

const KeyValue* KeyValue::find(std::string_view name) const {
    const auto found =
        std::ranges::find_if(children, [&](const KeyValue& child) { return child.is(name) && child.applies(); });
    return found == children.end() ? nullptr : &*found;
}

KeyValue read_keyvalues(std::string_view text, const std::string& file) {
    if (text.size() > max_keyvalues_size) {
        throw Error(Place{file, 0}, fmt::format("the file is over the limit of {}", describe_size(max_keyvalues_size)));
    }
    refuse_utf16(text, {file, 1});
    // Some tools write the zero that ends their string.
    text = without_byte_order_mark(text.substr(0, text.find_last_not_of('\0') + 1));
    if (text.find('\0') != text.npos) throw Error(Place{file, 1}, "the file isn't text", "save it as UTF-8");

    Lexer lexer(text, file);
    KeyValue root{.is_block = true};
    read_block(lexer, root, 0);
    return root;
}

} // namespace smelt::source

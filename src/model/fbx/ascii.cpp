// The text container: `Name: value, value { children }`, with comments after a semicolon. Line ends mean nothing, so a
// record's values run until a brace or the next name.

#include "base/text.hpp"
#include "model/fbx/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

namespace smelt::model::fbx {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;
constexpr std::string_view line_ends = "\r\n";
/// Exporters put only a few lines of comment before the first section.
constexpr std::size_t opening_size = 4096;

class CharacterSet {
public:
    constexpr explicit CharacterSet(std::string_view members) {
        for (const char member : members) has_[static_cast<std::uint8_t>(member)] = true;
    }
    constexpr bool operator()(char c) const { return has_[static_cast<std::uint8_t>(c)]; }

private:
    std::array<bool, 256> has_{};
};

constexpr CharacterSet is_space(" \t\r\n");
constexpr CharacterSet is_separator(" \t\r\n,");
constexpr CharacterSet is_structure("\n\";:{}");
constexpr CharacterSet ends_word(" \t\r\n,\";:{}");

bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

class Parser {
public:
    explicit Parser(std::string_view text) : text_(text) {}

    Container parse() {
        records_.emplace_back();
        read_children(0, 0);
        if (at_ < text_.size()) fail_at(line_, "this '}' closes nothing");
        const std::int64_t version = records_.front()["FBXHeaderExtension"]["FBXVersion"].value().integer;
        return {std::move(records_), version};
    }

private:
    bool is_at(char c) const { return at_ < text_.size() && text_[at_] == c; }
    void skip_comment() { at_ = std::min(text_.find_first_of(line_ends, at_), text_.size()); }

    void skip_blanks() {
        while (at_ < text_.size() && (is_space(text_[at_]) || is_at(';'))) {
            if (is_at(';')) {
                skip_comment();
            } else {
                line_ += text_[at_++] == '\n';
            }
        }
    }

    void skip_string() {
        const std::size_t end = text_.find('"', at_ + 1);
        if (end == nowhere) fail_at(line_, "the file is truncated, or a string isn't closed");
        line_ += static_cast<int>(std::ranges::count(text_.substr(at_, end - at_), '\n'));
        at_ = end + 1;
    }

    /// Stops at a brace, at the next record's name or at the end.
    void skip_values() {
        const std::size_t start = at_;
        while (true) {
            at_ = std::find_if(text_.begin() + at_, text_.end(), std::cref(is_structure)) - text_.begin();
            if (is_at('\n')) {
                ++line_;
                ++at_;
            } else if (is_at('"')) {
                skip_string();
            } else if (is_at(';')) {
                skip_comment();
            } else {
                break;
            }
        }
        if (!is_at(':')) return;
        while (at_ > start && !ends_word(text_[at_ - 1])) --at_;
    }

    std::string_view read_name() {
        const std::size_t start = at_;
        while (at_ < text_.size() && !ends_word(text_[at_])) ++at_;
        if (at_ == text_.size()) fail_at(line_, "the file is truncated");
        if (at_ == start || !is_at(':')) fail_at(line_, "expected a name and a colon");
        return text_.substr(start, at_++ - start);
    }

    void read_record(int depth) {
        const std::size_t index = records_.size();
        const int line = line_;
        const std::string_view name = read_name();
        const std::size_t start = at_;
        skip_values();
        if (at_ == text_.size()) fail_at(line_, "the file is truncated");
        records_.push_back({.name = name, .values = {text_.substr(start, at_ - start)}, .line = line});
        if (!is_at('{')) return;

        if (depth >= deepest_record)
            fail_at(line_, fmt::format("records are nested more than {} deep", deepest_record));
        ++at_;
        read_children(index, depth + 1);
        if (!is_at('}')) fail_at(line_, fmt::format("the file is truncated: the '{{' of line {} isn't closed", line));
        ++at_;
    }

    void read_children(std::size_t parent, int depth) {
        for (skip_blanks(); at_ < text_.size() && !is_at('}'); skip_blanks()) read_record(depth);
        records_[parent].descendants = static_cast<std::uint32_t>(records_.size() - parent - 1);
    }

    std::string_view text_;
    std::size_t at_ = 0;
    int line_ = 1;
    std::vector<Record> records_;
};

template <typename Number>
bool parse_all(std::string_view word, Number& number) {
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    return error == std::errc() && end == word.data() + word.size();
}

Value parse_word(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    if (std::int64_t whole = 0; parse_all(word, whole)) return Value::of(whole);
    if (double real = 0; parse_all(word, real)) return Value::of(real);
    if (std::int64_t count = 0; word.starts_with('*') && parse_all(word.substr(1), count) && count >= 0) {
        return {.kind = Value::Kind::Array, .integer = count};
    }
    // The binary container stores a bare letter as its code.
    if (word.size() == 1 && is_letter(word.front())) return Value::of(std::int64_t{word.front()});
    // Microsoft's C library prints "1.#INF" and "-1.#IND".
    if (word.find(".#") != nowhere) return Value::of(std::numeric_limits<double>::quiet_NaN());
    return {.kind = Value::Kind::Text, .text = word};
}

} // namespace

bool is_text(ByteView file) {
    const std::string_view opening = without_byte_order_mark(as_text(file)).substr(0, opening_size);
    return opening.starts_with("; FBX") || opening.find("FBXHeaderExtension:") != nowhere;
}

Container parse_text(ByteView file) {
    return Parser(without_byte_order_mark(as_text(file))).parse();
}

Value take_text_value(Values& values) {
    std::string_view& rest = values.rest;
    while (!rest.empty() && (is_separator(rest.front()) || rest.front() == ';')) {
        rest.remove_prefix(rest.front() == ';' ? std::min(rest.find_first_of(line_ends), rest.size()) : 1);
    }
    if (rest.empty()) return {};
    if (rest.front() == '"') {
        const std::string_view text = rest.substr(1, rest.find('"', 1) - 1);
        rest.remove_prefix(std::min(text.size() + 2, rest.size()));
        return {.kind = Value::Kind::Text, .text = text};
    }
    const std::string_view word(rest.begin(), std::find_if(rest.begin() + 1, rest.end(), std::cref(ends_word)));
    rest.remove_prefix(word.size());
    return parse_word(word);
}

} // namespace smelt::model::fbx

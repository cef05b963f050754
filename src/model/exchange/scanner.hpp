#pragma once

#include "base/bytes.hpp"
#include "base/error.hpp"

#include <algorithm>
#include <optional>

namespace smelt::model::exchange {

/// Whether `word` is `keyword` in any letter case. `keyword` is in lower case.
inline bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::ranges::equal(word, keyword, {}, [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; });
}

/// Nothing unless all of the word is a number that a float can hold.
std::optional<double> as_number(std::string_view word);

/// These throw Error, quoting the word.
double to_number(std::string_view word);
std::int64_t to_integer(std::string_view word);

/// For a message: in quotes, short and printable. An empty word is "nothing".
std::string quote(std::string_view word);

/// Of the character at `offset`, from 1.
int line_at(std::string_view text, std::size_t offset);

/// Without a byte order mark. Throws Error if it is UTF-16.
std::string_view text_of(ByteView file);

/// As much of a file as it takes to recognise it.
std::string_view opening_of(ByteView file);

/// Hands out the words of a text whose lines end in LF, CRLF or CR.
class Scanner {
public:
    struct Syntax {
        /// A word that starts with '#' ends its line.
        bool comments = false;
        /// A backslash at the end of a line joins the next to it.
        bool continuations = false;
    };

    explicit Scanner(std::string_view text) : text_(text) {}
    Scanner(std::string_view text, Syntax syntax) : text_(text), syntax_(syntax) {}

    /// The next word on this line; empty at its end.
    std::string_view word();
    /// The next word on any line; empty at the end of the text.
    std::string_view any_word();
    /// What is left of this line, trimmed. A '#' is part of it, as in "Material #25".
    std::string rest_of_line();
    void skip_line();

    std::string_view peek() const { return Scanner(*this).word(); }
    float number() { return static_cast<float>(to_number(word())); }
    /// Throws Error unless `any_word` gives this keyword.
    void expect(std::string_view keyword);

    std::size_t offset() const { return at_; }
    int line() const { return line_at(text_, at_); }

    /// Calls `read`, and gives any Error from it the line that the scanner has reached.
    auto with_line(const auto& read) const {
        try {
            return read();
        } catch (const Error& error) {
            throw error.at({.line = line()});
        }
    }

private:
    /// The length of the continuation that starts here, or zero.
    std::size_t continuation() const;

    std::string_view text_;
    Syntax syntax_;
    std::size_t at_ = 0;
};

} // namespace smelt::model::exchange

#include "model/exchange/scanner.hpp"

#include "base/text.hpp"
#include "base/utf16.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <memory>

namespace smelt::model::exchange {
namespace {

constexpr std::size_t longest_quotation = 60;
constexpr std::size_t opening_size = 64 << 10;

bool ends_line(char c) {
    return c == '\n' || c == '\r';
}

/// Control characters too: C programs leave a NUL at the end of a file, and DOS programs a Ctrl-Z.
bool is_space(char c) {
    return static_cast<unsigned char>(c) <= ' ';
}

template <typename T>
std::optional<T> parse(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    T value{};
    const char *const first = std::to_address(word.begin()), *const last = first + word.size();
    const auto [end, failure] = std::from_chars(first, last, value);
    return failure == std::errc() && end == last ? std::optional(value) : std::nullopt;
}

Error unexpected(std::string_view wanted, std::string_view word) {
    const char* hint = word.empty()                  ? "the file may be truncated"
                       : word.find(',') != word.npos ? "write numbers with a decimal point, and spaces between them"
                                                     : "";
    return Error(fmt::format("expected {} but found {}", wanted, quote(word)), hint);
}

} // namespace

std::optional<double> as_number(std::string_view word) {
    const auto number = parse<double>(word);
    return number && std::abs(*number) <= std::numeric_limits<float>::max() ? number : std::nullopt;
}

double to_number(std::string_view word) {
    if (const auto number = as_number(word)) return *number;
    if (parse<double>(word)) throw Error(fmt::format("the number {} is NaN, infinite or too large", quote(word)));
    throw unexpected("a number", word);
}

std::int64_t to_integer(std::string_view word) {
    if (const auto number = parse<std::int64_t>(word)) return *number;
    throw unexpected("a whole number", word);
}

std::string quote(std::string_view word) {
    if (word.empty()) return "nothing";
    std::string shown(word.substr(0, longest_quotation));
    const bool is_text = is_utf8(shown);
    std::ranges::replace_if(shown, [&](unsigned char c) { return c < ' ' || (c > '~' && !is_text); }, '?');
    return fmt::format("'{}{}'", shown, word.size() > shown.size() ? "..." : "");
}

int line_at(std::string_view text, std::size_t offset) {
    int line = 1;
    for (std::size_t i = 0; i < std::min(offset, text.size()); ++i) {
        line += text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n"));
    }
    return line;
}

std::string_view text_of(ByteView file) {
    const std::string_view text = as_text(file);
    refuse_utf16(text);
    return without_byte_order_mark(text);
}

std::string_view opening_of(ByteView file) {
    return without_byte_order_mark(as_text(file)).substr(0, opening_size);
}

std::size_t Scanner::continuation() const {
    if (text_[at_] != '\\' || !syntax_.continuations) return 0;
    const std::size_t end = text_.find_first_not_of(" \t", at_ + 1);
    if (end == text_.npos || !ends_line(text_[end])) return 0;
    return end - at_ + (text_.substr(end).starts_with("\r\n") ? 2 : 1);
}

std::string_view Scanner::word() {
    while (at_ < text_.size() && !ends_line(text_[at_])) {
        const std::size_t gap = is_space(text_[at_]) ? 1 : continuation();
        if (gap == 0) break;
        at_ += gap;
    }
    if (syntax_.comments && text_.substr(at_).starts_with('#')) skip_line();
    const std::size_t start = at_;
    while (at_ < text_.size() && !is_space(text_[at_]) && (text_[at_] != '\\' || continuation() == 0)) ++at_;
    return text_.substr(start, at_ - start);
}

std::string_view Scanner::any_word() {
    for (;; ++at_) {
        const std::string_view found = word();
        if (!found.empty() || at_ == text_.size()) return found;
    }
}

std::string Scanner::rest_of_line() {
    std::string rest;
    while (at_ < text_.size() && !ends_line(text_[at_])) {
        const std::size_t gap = continuation();
        rest += gap > 0 || is_space(text_[at_]) ? ' ' : text_[at_];
        at_ += std::max<std::size_t>(gap, 1);
    }
    return std::string(trim(rest));
}

void Scanner::skip_line() {
    while (at_ < text_.size() && !ends_line(text_[at_])) ++at_;
}

void Scanner::expect(std::string_view keyword) {
    const std::string_view found = any_word();
    if (!is_keyword(found, keyword)) throw unexpected(quote(keyword), found);
}

} // namespace smelt::model::exchange

#include "script/lua/rule_pattern.hpp"

#include "base/error.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace smelt::script::lua {
namespace {

using Piece = RulePattern::Piece;
using Kind = Piece::Kind;

void append_character(std::vector<Piece>& pieces, char character) {
    if (pieces.empty() || pieces.back().kind != Kind::Text) pieces.emplace_back();
    pieces.back().text += character;
}

std::size_t previous_character(std::string_view text, std::size_t position) {
    const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
    do --position;
    while (position > 0 && continues(text[position]));
    return position;
}

/// Where `piece` starts if it ends at `end` and is as short as it can be.
std::optional<std::size_t> fit(const Piece& piece, std::string_view name, std::size_t end) {
    if (piece.kind == Kind::AnyText) return end;
    if (piece.kind == Kind::AnyCharacter) return end > 0 ? std::optional(previous_character(name, end)) : std::nullopt;
    return name.substr(0, end).ends_with(piece.text) ? std::optional(end - piece.text.size()) : std::nullopt;
}

/// What each piece matches. Working from the right and growing each `*` only when forced leaves the most to those on
/// the left, and only the latest `*` ever needs to grow.
std::optional<std::vector<std::string_view>> match_pieces(const std::vector<Piece>& pieces, std::string_view name) {
    if (pieces.empty() || !fit(pieces.back(), name, name.size())) return std::nullopt;
    std::vector<std::string_view> parts(pieces.size());
    std::optional<std::size_t> star;
    for (std::size_t left = pieces.size(), end = name.size(); left > 0 || end > 0;) {
        if (const auto start = left > 0 ? fit(pieces[left - 1], name, end) : std::nullopt) {
            parts[--left] = name.substr(*start, end - *start);
            if (pieces[left].kind == Kind::AnyText) star = left;
            end = *start;
            continue;
        }
        if (!star || parts[*star].data() == name.data()) return std::nullopt;
        left = *star;
        const std::size_t star_start = parts[left].data() - name.data();
        end = left == 0 ? 0 : previous_character(name, star_start);
        parts[left] = name.substr(end, star_start - end + parts[left].size());
    }
    return parts;
}

/// `form` as a pattern, in which each `$N` matches what the Nth wildcard of `pattern` would.
std::vector<Piece> pieces_of_form(std::string_view form, const std::vector<Piece>& pattern) {
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i < form.size(); ++i) {
        const char next = form[i] == '$' && i + 1 < form.size() ? form[i + 1] : '\0';
        if (next < '0' || next > '9') {
            append_character(pieces, form[next == '$' ? ++i : i]);
            continue;
        }
        const int capture = form[++i] - '0';
        const auto wildcard = capture > 0 ? std::ranges::find(pattern, capture, &Piece::capture) : pattern.end();
        pieces.push_back({.kind = wildcard == pattern.end() ? Kind::AnyText : wildcard->kind, .capture = capture});
    }
    return pieces;
}

} // namespace

RulePattern::RulePattern(std::string text) : text_(std::move(text)) {
    if (text_.size() > 2 && text_.starts_with('/') && text_.ends_with('/')) {
        regex_ = std::make_shared<const RE2>(text_.substr(1, text_.size() - 2), RE2::Quiet);
        if (!regex_->ok()) throw Error("bad pattern: " + regex_->error());
        return;
    }
    int captures = 0;
    for (const char character : text_) {
        if (character == '*' || character == '?') {
            pieces_.push_back({.kind = character == '*' ? Kind::AnyText : Kind::AnyCharacter, .capture = ++captures});
        } else {
            append_character(pieces_, character);
        }
    }
}

int RulePattern::capture_count() const {
    if (regex_) return regex_->NumberOfCapturingGroups();
    return static_cast<int>(std::ranges::count_if(pieces_, [](const Piece& piece) { return piece.capture > 0; }));
}

std::optional<Captures> RulePattern::match(std::string_view name) const {
    if (regex_) {
        std::vector<re2::StringPiece> groups(capture_count() + 1);
        if (!regex_->Match(name, 0, name.size(), RE2::ANCHOR_BOTH, groups.data(), static_cast<int>(groups.size()))) {
            return std::nullopt;
        }
        return Captures(groups.begin(), groups.end());
    }
    const auto parts = match_pieces(pieces_, name);
    if (!parts) return std::nullopt;
    Captures captures;
    captures.reserve(pieces_.size() + 1);
    captures.emplace_back(name);
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        if (pieces_[i].kind != Kind::Text) captures.emplace_back((*parts)[i]);
    }
    return captures;
}

std::optional<std::string> RulePattern::name_behind(std::string_view form, std::string_view result) const {
    const std::vector<Piece> form_pieces = pieces_of_form(form, pieces_);
    const auto parts = match_pieces(form_pieces, result);
    if (!parts) return std::nullopt;
    std::map<int, std::string_view> known;
    for (std::size_t i = 0; i < form_pieces.size(); ++i) {
        if (form_pieces[i].kind != Kind::Text) known[form_pieces[i].capture] = (*parts)[i];
    }
    if (known.contains(0)) return std::string(known[0]);
    if (regex_) return std::nullopt;

    std::string name;
    for (const Piece& piece : pieces_) {
        if (piece.kind != Kind::Text && !known.contains(piece.capture)) return std::nullopt;
        name += piece.kind == Kind::Text ? std::string_view(piece.text) : known[piece.capture];
    }
    return name;
}

} // namespace smelt::script::lua

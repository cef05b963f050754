#include "base/patterns.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <fmt/core.h>
#include <re2/re2.h>
#include <re2/set.h>

#include <algorithm>

namespace smelt {
namespace {

RE2::Options regex_options() {
    RE2::Options options(RE2::Quiet);
    options.set_case_sensitive(false);
    options.set_dot_nl(true);
    options.set_max_mem(64 << 20);
    return options;
}

/// Walks `text`, passing plain characters to `plain` and the N of each `$N` to `capture`.
void scan_captures(std::string_view text, const auto& plain, const auto& capture) {
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char next = text[i] == '$' && i + 1 < text.size() ? text[i + 1] : '\0';
        if (next >= '0' && next <= '9') {
            capture(text[++i] - '0');
        } else {
            plain(text[next == '$' ? ++i : i]);
        }
    }
}

} // namespace

std::string glob_to_regex(std::string_view glob) {
    std::string slashed(glob);
    std::ranges::replace(slashed, '\\', '/');
    std::string_view rest = slashed;
    const auto skip = [&](std::string_view text) {
        const bool found = rest.starts_with(text);
        if (found) rest.remove_prefix(text.size());
        return found;
    };
    if (!skip("./")) skip("/");

    std::string regex;
    int open_braces = 0;
    while (!rest.empty()) {
        if (skip("**/")) {
            regex += "(?:.*/)?";
        } else if (skip("**")) {
            regex += ".*";
        } else if (skip("*")) {
            regex += "[^/]*";
        } else if (skip("?")) {
            regex += "[^/]";
        } else if (skip("[")) {
            regex += skip("!") || skip("^") ? "[^/" : "[";
            if (rest.starts_with('-')) regex += '\\';
            const auto end = rest.find(']', 1);
            if (end == rest.npos) throw Error(fmt::format("'{}' opens a [ and doesn't close it", glob));
            for (const char c : rest.substr(0, end)) regex += c == '-' ? "-" : RE2::QuoteMeta({&c, 1});
            regex += ']';
            rest.remove_prefix(end + 1);
        } else if (skip("{")) {
            regex += "(?:";
            ++open_braces;
        } else if (open_braces > 0 && skip(",")) {
            regex += '|';
        } else if (open_braces > 0 && skip("}")) {
            regex += ')';
            --open_braces;
        } else {
            regex += RE2::QuoteMeta(rest.substr(0, 1));
            rest.remove_prefix(1);
        }
    }
    if (open_braces > 0) throw Error(fmt::format("'{}' opens a {{ and doesn't close it", glob));
    return regex;
}

struct PatternSet::Automata {
    RE2::Set together{regex_options(), RE2::ANCHOR_BOTH};
    std::vector<std::unique_ptr<RE2>> apart;
};

PatternSet::PatternSet() : automata_(std::make_unique<Automata>()) {}
PatternSet::PatternSet(PatternSet&&) noexcept = default;
PatternSet& PatternSet::operator=(PatternSet&&) noexcept = default;
PatternSet::~PatternSet() = default;

int PatternSet::add(const std::string& regex) {
    auto pattern = std::make_unique<RE2>(compose(regex), regex_options());
    if (!pattern->ok()) throw Error("bad pattern: " + pattern->error());
    automata_->together.Add(pattern->pattern(), nullptr);
    return automata_->apart.emplace_back(std::move(pattern))->NumberOfCapturingGroups();
}

void PatternSet::seal() {
    if (!automata_->together.Compile()) throw Error("the patterns are too large to match together");
}

void PatternSet::match(std::string_view name, std::vector<int>& found) const {
    found.clear();
    if (automata_->apart.empty()) return;
    const std::string composed = is_ascii(name) ? "" : compose(name);
    automata_->together.Match(composed.empty() ? name : composed, &found);
    std::ranges::sort(found);
}

std::vector<std::string> PatternSet::captures(int position, std::string_view name) const {
    const RE2& pattern = *automata_->apart.at(position);
    const std::string composed = compose(name);
    std::vector<re2::StringPiece> groups(pattern.NumberOfCapturingGroups() + 1);
    pattern.Match(composed, 0, composed.size(), RE2::ANCHOR_BOTH, groups.data(), static_cast<int>(groups.size()));
    return {groups.begin(), groups.end()};
}

std::optional<int> highest_capture(std::string_view text) {
    std::optional<int> highest;
    scan_captures(text, [](char) {}, [&](int index) { highest = std::max(highest.value_or(0), index); });
    return highest;
}

std::string expand_captures(std::string_view text, std::span<const std::string> captures) {
    std::string expanded;
    scan_captures(
        text, [&](char c) { expanded += c; },
        [&](int index) { expanded += index < std::ssize(captures) ? captures[index] : ""; });
    return expanded;
}

} // namespace smelt

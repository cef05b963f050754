#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <optional>

namespace smelt {
namespace {

/// Nothing if `text` isn't UTF-8.
std::optional<std::string> map_unicode(std::string_view text, int options) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &mapped,
                                   static_cast<utf8proc_option_t>(options | UTF8PROC_COMPOSE | UTF8PROC_STABLE));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(mapped, &std::free);
    if (size < 0) return std::nullopt;
    return std::string(mapped, mapped + size);
}

/// Levenshtein's distance, with a swap of neighbours counted as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        older.swap(previous);
        previous.swap(row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
            const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
        }
    }
    return row.back();
}

} // namespace

bool is_ascii(std::string_view text) {
    return std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; });
}

bool is_utf8(std::string_view text) {
    return is_ascii(text) || map_unicode(text, 0);
}

std::string compose(std::string_view text) {
    return map_unicode(text, 0).value_or(std::string(text));
}

std::string fold_case(std::string_view text) {
    std::string folded(text);
    for (char& c : folded) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    return is_ascii(text) ? folded : map_unicode(text, UTF8PROC_CASEFOLD).value_or(folded);
}

std::string_view without_byte_order_mark(std::string_view text) {
    constexpr std::string_view mark = "\xef\xbb\xbf";
    return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string_view trim(std::string_view text, std::string_view characters) {
    const auto first = text.find_first_not_of(characters);
    return first == text.npos ? "" : text.substr(first, text.find_last_not_of(characters) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t begin = 0; begin <= text.size();) {
        const std::size_t end = std::min(text.find(separator, begin), text.size());
        parts.push_back(text.substr(begin, end - begin));
        begin = end + 1;
    }
    return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
    return fmt::to_string(fmt::join(parts, separator));
}

const std::string* nearest_word(std::string_view word, std::span<const std::string> candidates) {
    const std::string folded = fold_case(word);
    const std::string* nearest = nullptr;
    std::size_t least = std::max<std::size_t>(2, word.size() / 2) + 1;
    for (const std::string& candidate : candidates) {
        // A word that was cut short or carried on ("mip", "mipmaps") is a better guess than its distance says.
        const bool overlaps = std::min(folded.size(), candidate.size()) >= 3 &&
                              (candidate.starts_with(folded) || folded.starts_with(candidate));
        const std::size_t distance = std::min(edit_distance(folded, fold_case(candidate)), overlaps ? 2 : least);
        if (distance >= least) continue;
        least = distance;
        nearest = &candidate;
    }
    return nearest;
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
    const std::string* nearest = nearest_word(word, candidates);
    return nearest ? fmt::format("did you mean '{}'?", *nearest) : "";
}

Error unknown_name(std::string_view kind, std::string_view word, std::span<const std::string> valid) {
    std::string hint = did_you_mean(word, valid);
    if (hint.empty() && !valid.empty()) hint = "choose from " + join(valid, ", ");
    return Error(fmt::format("unknown {} '{}'", kind, word), hint);
}

std::string count_of(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_size(std::uint64_t bytes) {
    if (bytes < 1024) return count_of(bytes, "byte");
    auto amount = static_cast<double>(bytes) / 1024;
    const char* prefix = "KMGTPE";
    for (; amount >= 1024; amount /= 1024) ++prefix;
    return fmt::format("{:.1f} {}iB", amount, *prefix);
}

} // namespace smelt

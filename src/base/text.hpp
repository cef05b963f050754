#pragma once

#include "base/error.hpp"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smelt {

bool is_ascii(std::string_view text);
bool is_utf8(std::string_view text);

/// Unicode's composed form, so that "é" is the same text whichever system saved it.
std::string compose(std::string_view text);

/// A key under which texts that differ only in letter case or Unicode form are equal.
std::string fold_case(std::string_view text);

/// Without the UTF-8 byte order mark that Windows editors put first.
std::string_view without_byte_order_mark(std::string_view text);

std::string_view trim(std::string_view text, std::string_view characters = " \t");
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);

/// The candidate nearest to `word`; null if none is plausibly meant.
const std::string* nearest_word(std::string_view word, std::span<const std::string> candidates);

/// "did you mean 'x'?" for the candidate nearest to `word`, or nothing if none is plausibly meant.
std::string did_you_mean(std::string_view word, std::span<const std::string> candidates);

/// "unknown KIND 'word'", with the nearest of the valid names or, failing that, all of them.
Error unknown_name(std::string_view kind, std::string_view word, std::span<const std::string> valid);

/// "1 asset", "2 assets".
std::string count_of(std::size_t count, std::string_view noun);

/// "312 bytes", "1.4 MiB".
std::string describe_size(std::uint64_t bytes);

} // namespace smelt

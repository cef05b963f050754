#include "shader/permutations.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace smelt::shader {
namespace {

bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
    return is_digit(letter) || letter == '_' || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool suits_file_name(std::string_view value) {
    const auto suits = [](char letter) { return is_word_letter(letter) || letter == '.' || letter == '-'; };
    return !value.empty() && std::ranges::all_of(value, suits);
}

Define parse_define(std::string_view text) {
    const std::size_t equals = text.find('=');
    Define define{std::string(trim(text.substr(0, equals))),
                  equals == std::string_view::npos ? "1" : std::string(trim(text.substr(equals + 1)))};
    if (!is_identifier(define.name) || define.value.find_first_of("\r\n") != std::string::npos ||
        define.value.ends_with('\\')) {
        throw Error(fmt::format("'{}' is no macro definition", text), "write NAME or NAME=VALUE, on one line");
    }
    return define;
}

/// The choices along one axis, each as a permutation of its own.
std::vector<Permutation> choices_of(std::string_view axis) {
    const Define define = parse_define(axis);
    if (axis.find('=') == std::string_view::npos) return {{}, {'.' + define.name, {define}}};

    std::vector<Permutation> choices;
    std::set<std::string> seen;
    for (const std::string_view part : split(define.value, '|')) {
        const std::string value(trim(part));
        if (!suits_file_name(value)) {
            throw Error(
                fmt::format("the value '{}' of the permutation {} can't be part of a file's name", value, define.name),
                "use letters, digits, '_', '-' and '.'");
        }
        if (!seen.insert(fold_case(value)).second) {
            throw Error(fmt::format("the permutation {} lists '{}' twice, letter case aside", define.name, value));
        }
        choices.push_back({choices.empty() ? "" : fmt::format(".{}={}", define.name, value), {{define.name, value}}});
    }
    return choices;
}

std::vector<Permutation> combine(std::span<const Permutation> earlier, std::span<const Permutation> choices) {
    if (earlier.size() * choices.size() > most_permutations) {
        throw Error(fmt::format("the permutations make more than {} combinations", most_permutations),
                    "turn some into specialization constants, or split them over several assets");
    }
    std::vector<Permutation> combined;
    for (const Permutation& choice : choices) {
        for (Permutation permutation : earlier) {
            permutation.suffix += choice.suffix;
            permutation.defines.insert(permutation.defines.end(), choice.defines.begin(), choice.defines.end());
            combined.push_back(std::move(permutation));
        }
    }
    return combined;
}

} // namespace

bool is_identifier(std::string_view text) {
    return !text.empty() && !is_digit(text.front()) && std::ranges::all_of(text, is_word_letter);
}

std::vector<Define> parse_defines(std::span<const std::string> texts) {
    std::vector<Define> defines;
    for (const std::string& text : texts) defines.push_back(parse_define(text));
    return defines;
}

std::vector<Permutation> expand_permutations(std::span<const std::string> axes) {
    std::vector<Permutation> permutations(1);
    std::set<std::string> names;
    for (const std::string& axis : axes) {
        if (const std::string name = parse_define(axis).name; !names.insert(fold_case(name)).second) {
            throw Error(fmt::format("the permutations list {} twice, letter case aside", name));
        }
        permutations = combine(permutations, choices_of(axis));
    }
    return permutations;
}

} // namespace smelt::shader

#include "engine/windows_names.hpp"

#include "base/text.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::engine {
namespace {

/// With any extension, too.
bool names_a_device(std::string_view part) {
    constexpr std::size_t longest = std::string_view("conout$").size();
    const std::string_view stem = trim(part.substr(0, part.find('.')), " ");
    if (stem.size() > longest) return false;
    const std::string word = fold_case(stem);
    if (word == "con" || word == "prn" || word == "aux" || word == "nul" || word == "conin$" || word == "conout$")
        return true;
    if (!word.starts_with("com") && !word.starts_with("lpt")) return false;
    const std::string number = word.substr(3);
    return (number.size() == 1 && number[0] >= '1' && number[0] <= '9') || number == "¹" || number == "²" ||
           number == "³";
}

} // namespace

std::string why_windows_refuses(std::string_view path) {
    if (const auto at = path.find_first_of("<>:\"\\|?*"); at != path.npos)
        return fmt::format("it has a '{}'", path[at]);
    if (std::ranges::any_of(path, [](unsigned char c) { return c < ' '; })) return "it has a control character";
    for (const std::string_view part : split(path, '/')) {
        if (part.ends_with('.') || part.ends_with(' ')) return fmt::format("'{}' ends in a dot or a space", part);
        if (names_a_device(part)) return fmt::format("'{}' names a device", part);
    }
    return {};
}

} // namespace smelt::engine

#include "dialects/source/project/gitignore.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/workspace.hpp"
#include "os/editing.hpp"
#include "os/folders.hpp"

#include <algorithm>

namespace smelt::source {
namespace {

constexpr std::string_view first_line = "# BEGIN smelt: derived files. Every build rewrites this section.",
                           last_line = "# END smelt";

std::string pattern_for(std::string_view path) {
    std::string pattern = "/";
    for (const char c : path) {
        if (std::string_view("\\*?[").find(c) != std::string_view::npos) pattern += '\\';
        pattern += c == '\n' || c == '\r' ? '?' : c;
    }
    return pattern;
}

/// Where the next line that starts with `mark` does.
std::size_t find_line(std::string_view text, std::string_view mark, std::size_t from) {
    const std::size_t start = text.size() - without_byte_order_mark(text).size();
    std::size_t at = text.find(mark, from);
    while (at != text.npos && at != start && text[at - 1] != '\n') at = text.find(mark, at + 1);
    return at;
}

std::size_t after_line(std::string_view text, std::size_t at) {
    return std::min(text.find('\n', at), text.size() - 1) + 1;
}

} // namespace

std::string with_ignored(std::string_view text, const std::set<std::string>& paths) {
    // A merge may have left several sections, or one with no end, whose lines can't be told from people's.
    std::string kept(text);
    std::optional<std::size_t> place;
    for (std::size_t begin = 0; (begin = find_line(kept, first_line, begin)) != kept.npos;) {
        const std::size_t end = find_line(kept, last_line, begin);
        kept.erase(begin, after_line(kept, end < find_line(kept, first_line, begin + 1) ? end : begin) - begin);
        if (!place) place = begin;
    }
    const std::string_view line_end = text.find("\r\n") == text.npos ? "\n" : "\r\n";
    std::string section(place || kept.empty() || kept.ends_with('\n') ? "" : line_end);
    section.append(first_line).append(line_end);
    for (const std::string& path : paths) section.append(pattern_for(path)).append(line_end);
    section.append(last_line).append(line_end);
    return kept.insert(place.value_or(kept.size()), section);
}

void ignore_products(const std::string& output_folder, const std::set<std::string>& products) {
    const bool is_inside = stays_inside(output_folder);
    if (!is_inside && !os::is_folder(output_folder)) return;
    const std::string prefix = is_inside ? output_folder : "";
    std::set paths{join_path(prefix, ".smelt-journal")};
    if (is_inside) paths.insert(engine::Layout().state + '/');
    for (const std::string& product : products) paths.insert(join_path(prefix, product));

    const std::string path = join_path(is_inside ? "" : output_folder, ".gitignore");
    const auto file = os::InputFile::if_present(path);
    const Bytes before = file ? file->read_all() : Bytes();
    const std::string after = with_ignored(as_text(before), paths);
    if (after != as_text(before)) os::replace_contents(path, as_bytes(after));
}

} // namespace smelt::source

#include "dialects/cryengine/rc/command_line.hpp"

#include "base/parallel.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/rc/keys.hpp"
#include "os/absolute.hpp"
#include "os/folders.hpp"
#include "os/process.hpp"
#include "os/stamp.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cryengine::rc {
namespace {

/// A shell leaves the quotes in, if it isn't one that reads the line.
std::string_view unquoted(std::string_view text) {
    const bool is_quoted = text.size() >= 2 && text.front() == '"' && text.find('"', 1) == text.size() - 1;
    return is_quoted ? text.substr(1, text.size() - 2) : text;
}

bool is_option(std::string_view word) {
    if (word.starts_with('-')) return true;
    if (!word.starts_with('/')) return false;
    const std::string key(word.substr(1, word.find('=') - 1));
    if (is_known_key(fold_case(key))) return true;
    return key.find_first_of("/\\.*?") == key.npos && !os::is_folder(std::string(word)) &&
           !os::stamp_of(std::string(word));
}

std::string folder_of_drive(const Options& options, char letter) {
    const std::string name = fold_case({&letter, 1});
    for (const std::string& entry :
         split_list(options.text("drives") + ';' + os::environment_variable("SMELT_RC_DRIVES").value_or(""))) {
        const std::size_t equals = entry.find('=');
        if (equals != entry.npos && fold_case(trim(std::string_view(entry).substr(0, equals), " :")) == name)
            return entry.substr(equals + 1);
    }
    if (os::is_folder("/mnt/" + name)) return "/mnt/" + name;
    throw Error(fmt::format("drive {}: stands for no folder", name),
                fmt::format("set SMELT_RC_DRIVES, or /drives, to {}=FOLDER", name));
}

} // namespace

std::vector<std::string> split_list(std::string_view text) {
    std::vector<std::string> parts;
    for (const std::string_view part : split(text, ';')) {
        if (!trim(part).empty()) parts.emplace_back(unquoted(trim(part)));
    }
    return parts;
}

std::vector<std::string_view> lines_of(std::string_view text) {
    if (text.find('\0') != text.npos) throw Error("this isn't UTF-8 text", "if it is UTF-16, save it as UTF-8");
    std::vector<std::string_view> lines;
    for (const std::string_view line :
         split(without_byte_order_mark(text), text.find('\n') == text.npos ? '\r' : '\n')) {
        if (!trim(line, " \t\r").empty()) lines.push_back(trim(line, " \t\r"));
    }
    return lines;
}

std::string Options::text(const std::string& key, const std::string& fallback) const {
    return has(key) ? values.at(key) : fallback;
}

bool Options::flag(const std::string& key, bool fallback) const {
    return has(key) ? read_flag(key, values.at(key)) : fallback;
}

int Options::level(const std::string& key) const {
    const std::string value = text(key);
    return !value.empty() && std::isdigit(static_cast<unsigned char>(value.front())) ? read_integer(key, value)
                                                                                     : flag(key);
}

int Options::threads() const {
    constexpr int most = 1024;
    std::string value = fold_case(text("threads"));
    int count = 0;
    for (const std::string_view word : {"cores", "processors"}) {
        if (!value.starts_with(word)) continue;
        value.erase(0, word.size() + (value[word.size()] == '+' ? 1 : 0));
        count = core_count();
    }
    if (value.empty()) return core_count();
    return std::clamp(count + std::clamp(read_integer("threads", value), -most, most), 1, most);
}

std::vector<std::string> Options::list(const std::string& key) const {
    return split_list(text(key));
}

Options Options::with(const Properties& stronger) const {
    Options all = *this;
    for (const auto& [key, value] : stronger) all.values[key] = value;
    return all;
}

std::string Options::translate(std::string_view path) const {
    std::string plain(path);
    std::ranges::replace(plain, '\\', '/');
    const bool has_drive = plain.size() >= 2 && plain[1] == ':' && std::isalpha(static_cast<unsigned char>(plain[0]));
    if (!has_drive) return plain;
    return join_path(join_path(os::working_folder(), folder_of_drive(*this, plain[0])),
                     plain.substr(std::min(plain.find_first_not_of('/', 2), plain.size())));
}

std::string Options::locate(std::string_view path) const {
    if (auto file = os::find_file("", os::absolute_path(translate(path)))) return std::move(*file);
    return locate_folder(path);
}

std::string Options::locate_folder(std::string_view path) const {
    std::string whole = os::absolute_path(translate(path));
    for (std::string_view start = whole; start.size() > 1; start = folder_of(start)) {
        if (const auto folder = os::find_folder("", std::string(start))) return *folder + whole.substr(start.size());
    }
    return whole;
}

void CommandLine::add(std::string_view word) {
    if (word == "/?" || word == "-?" || word == "-h") word = "/help";
    if (!is_option(word)) {
        if (filespec) ignored.emplace_back(word);
        if (!filespec) filespec = word;
        return;
    }
    word.remove_prefix(word.starts_with("--") ? 2 : 1);
    const std::size_t equals = std::min(word.find('='), word.size());
    options.values[fold_case(trim(word.substr(0, equals)))] =
        unquoted(trim(word.substr(std::min(equals + 1, word.size()))));
}

void CommandLine::add_lines(std::string_view text) {
    for (const std::string_view line : lines_of(text)) {
        if (line.starts_with(';') || line.starts_with("//")) continue;
        add(line.starts_with('/') || line.starts_with('-') ? std::string(line) : fmt::format("/{}", line));
    }
}

} // namespace smelt::cryengine::rc

#include "cli/console.hpp"

#include "base/text.hpp"
#include "os/process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

namespace smelt::cli {
namespace {

constexpr std::string_view erase_line = "\r\x1b[K";

void put_on_stderr(const std::string& text) {
    std::fwrite(text.data(), 1, text.size(), stderr);
}

std::size_t character_count(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char c) { return (c & 0xc0) != 0x80; });
}

/// Further lines, such as a tool's own messages, are indented so that none can pass for a diagnostic of ours.
std::string printable_lines(std::string_view message) {
    constexpr std::string_view indent = "    ";
    std::vector<std::string> lines;
    for (const std::string_view line : split(message, '\n')) {
        std::vector<std::string> cells;
        for (const std::string_view cell : split(line, '\t')) cells.push_back(printable(cell));
        lines.push_back(join(cells, indent));
    }
    return join(lines, fmt::format("\n{}", indent));
}

} // namespace

Console::Console() {
    if (os::environment_variable("TERM") != "dumb") width_ = os::terminal_width();
    colored_ = width_ && !os::environment_variable("NO_COLOR");
}

std::string Console::paint(std::string_view text, Color color) const {
    constexpr std::array codes{"0", "1", "2", "1;31", "32", "1;33", "36"};
    if (!colored_ || color == Color::Plain) return printable(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(color)), printable(text));
}

void Console::say(std::string_view line) {
    if (!quiet_) write(line);
}

void Console::report(const Diagnostic& diagnostic) {
    const std::string place = diagnostic.place.file.empty() ? "smelt" : to_string(diagnostic.place);
    const Color color = diagnostic.severity == Severity::Error ? Color::Red : Color::Yellow;
    const auto [line, is_new] = reported_.insert(fmt::format("{}: {}: {}", paint(place, Color::Bold),
                                                             paint(to_string(diagnostic.severity), color),
                                                             printable_lines(diagnostic.message)));
    if (is_new) write(*line);
}

void Console::show_status(std::string line) {
    if (quiet_ || !width_ || line == status_) return;
    status_ = std::move(line);
    put_on_stderr(std::string(erase_line) + status_);
}

void Console::write(std::string_view line) {
    put_on_stderr(fmt::format("{}{}\n{}", status_.empty() ? "" : erase_line, line, status_));
}

std::string printable(std::string_view text) {
    const bool valid = is_utf8(text);
    std::string shown;
    for (const unsigned char c : text) {
        if (c < 0x20 || c == 0x7f || (c >= 0x80 && !valid)) {
            shown += fmt::format("\\x{:02x}", c);
        } else {
            shown += static_cast<char>(c);
        }
    }
    return shown;
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        // A row's last cell may run on without widening its column.
        for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], character_count(row[i]));
    }
    for (const auto& row : rows) {
        std::string line(indent);
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += printable(row[i]);
            if (i + 1 < row.size()) line.append(widths[i] + 2 - character_count(row[i]), ' ');
        }
        fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

} // namespace smelt::cli

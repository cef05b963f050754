#pragma once

#include "base/error.hpp"

#include <optional>
#include <string_view>
#include <unordered_set>
#include <vector>

namespace smelt::cli {

enum class Color { Plain, Bold, Faint, Red, Green, Yellow, Cyan };

/// Standard error: diagnostics, progress and summaries. One thread at a time.
class Console {
public:
    Console();

    void set_quiet(bool quiet) { quiet_ = quiet; }

    /// The terminal's columns; nothing for a pipe, which gets plain lines.
    std::optional<int> width() const { return width_; }

    /// `text` made printable, and coloured if that is wanted.
    std::string paint(std::string_view text, Color color = Color::Plain) const;

    /// A painted line, unless asked to be quiet.
    void say(std::string_view line);

    /// "file:line: error: message", once however many platforms repeat it.
    void report(const Diagnostic& diagnostic);

    /// Lets every diagnostic be shown again, for another build.
    void forget_reports() { reported_.clear(); }

    /// A terminal's last line, which stays below all others until it is replaced. Empty removes it.
    void show_status(std::string line);

private:
    void write(std::string_view line);

    std::optional<int> width_;
    bool colored_ = false;
    bool quiet_ = false;
    std::string status_;
    std::unordered_set<std::string> reported_;
};

/// With control characters and bytes that aren't UTF-8 spelled out, so that a file's name can't drive the terminal.
std::string printable(std::string_view text);

/// Prints rows on standard output, in columns.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "");

} // namespace smelt::cli

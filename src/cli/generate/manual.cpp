#include "base/text.hpp"
#include "cli/generate/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cli {
namespace {

constexpr std::string_view closing = R"(.SH FILES
.TP
.I smelt.toml
Marks a project's root, and holds its rules, presets and platforms.
.TP
.IR .smelt.toml ", " NAME.asset
Among the sources: a folder's rules, and one asset's settings.
.TP
.I .smelt/
The state and the cache.
.B SMELT_CACHE_DIR
moves the cache.
.SH SEE ALSO
.B smelt\-rc /help
lists the keys of the stand-in for CRYENGINE's Resource Compiler.
The whole manual is in
.I share/doc/smelt
where Smelt is installed.
)";

/// What stands between backquotes becomes bold.
std::string roff(std::string_view text) {
    std::string result = text.starts_with('.') || text.starts_with('\'') ? "\\&" : "";
    bool is_bold = false;
    for (const char c : text) {
        if (c == '`') {
            is_bold = !is_bold;
            result += is_bold ? "\\fB" : "\\fR";
        } else if (c == '-' || c == '\\') {
            result += c == '-' ? "\\-" : "\\e";
        } else {
            result += c;
        }
    }
    return result;
}

std::string spelling(const Parameter& parameter) {
    std::vector<std::string> parts;
    if (!parameter.flags.empty()) parts.push_back(roff('`' + join(parameter.flags, "`, `") + '`'));
    if (!parameter.value.empty()) parts.push_back(fmt::format("\\fI{}\\fR", roff(parameter.value)));
    return join(parts, " ");
}

std::string entry(const Parameter& parameter) {
    return fmt::format(".TP\n{}\n{}.\n", spelling(parameter), roff(parameter.help));
}

/// Indented lines are examples, which are shown as they are.
std::string paragraphs(const std::string& footer) {
    std::string text;
    for (const std::string_view line : split(footer, '\n')) {
        if (line.empty()) continue;
        text +=
            line.starts_with(' ') ? fmt::format(".nf\n{}\n.fi\n", roff(line)) : fmt::format(".PP\n{}\n", roff(line));
    }
    return text;
}

std::string section(const CommandSyntax& command, const CommandSyntax& program) {
    std::string usage;
    std::string entries;
    for (const Parameter& operand : command.operands) {
        const std::string words = spelling(operand) + (operand.repeats ? "..." : "");
        usage += operand.is_required ? ' ' + words : fmt::format(" [{}]", words);
        entries += entry(operand);
    }
    for (const Parameter& flag : command.flags) {
        if (flag.is_required) usage += fmt::format(" {} \\fI{}\\fR", roff(flag.flags.front()), roff(flag.value));
        if (std::ranges::count(program.flags, flag.flags, &Parameter::flags) == 0) entries += entry(flag);
    }
    return fmt::format(".SS smelt {}{}\n{}.\n{}{}", command.name, usage, roff(command.summary), entries,
                       paragraphs(command.footer));
}

} // namespace

std::string manual_page(const Syntax& syntax) {
    std::string text = fmt::format(R"(.TH SMELT 1 "" "Smelt {}" "User Commands"
.SH NAME
smelt \- a game asset pipeline
.SH SYNOPSIS
.B smelt
.I COMMAND
.RI [ OPTIONS ]
.SH DESCRIPTION
{}
{}.SH OPTIONS
)",
                                   syntax.version, roff(syntax.program.summary), paragraphs(syntax.program.footer));
    for (const Parameter& flag : syntax.program.flags) text += entry(flag);
    text += ".SH COMMANDS\n";
    for (const CommandSyntax& command : syntax.commands) text += section(command, syntax.program);
    return text.append(closing);
}

} // namespace smelt::cli

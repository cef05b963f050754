#include "base/text.hpp"
#include "cli/generate/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cli {
namespace {

using Takes = Parameter::Takes;

std::string escaped(std::string_view text, std::string_view special) {
    std::string result;
    for (const char c : text) {
        if (special.find(c) != special.npos) result += '\\';
        result += c;
    }
    return result;
}

std::string command_names(const Syntax& syntax) {
    std::vector<std::string> names(syntax.commands.size());
    std::ranges::transform(syntax.commands, names.begin(), &CommandSyntax::name);
    return join(names, " ");
}

constexpr std::string_view bash_opening = R"(# Bash completions for smelt, from `smelt generate bash`.

_smelt_offer() {
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$word")
}

_smelt() {
    local word=$2 previous=$3 command='' i
    COMPREPLY=()
    for ((i = 1; i < COMP_CWORD; i++)); do
        case ${COMP_WORDS[i]} in
        -C) i=$((i + 1)) ;;
        -*) ;;
        *) command=${COMP_WORDS[i]} && break ;;
        esac
    done
    # Bash cuts --flag=value into three words.
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
    case "$command $previous $word" in
)";

std::string bash_action(const Parameter& parameter) {
    if (parameter.takes == Takes::File) return "compopt -o default ";
    if (parameter.takes == Takes::Folder) return "compopt -o dirnames ";
    if (parameter.offers.empty()) return "";
    return fmt::format("_smelt_offer '{}' {}", join(parameter.offers, " "),
                       parameter.offers_starts() ? "&& compopt -o nospace " : "");
}

std::string bash_cases(const CommandSyntax& command) {
    std::string text;
    std::vector<std::string> all;
    for (const Parameter& parameter : command.flags) {
        std::ranges::copy(parameter.flags, std::back_inserter(all));
        if (parameter.takes == Takes::Nothing) continue;
        std::vector<std::string> patterns = parameter.flags;
        for (std::string& flag : patterns) flag = fmt::format("'{} {} '*", command.name, flag);
        text += fmt::format("    {}) {};;\n", join(patterns, " | "), bash_action(parameter));
    }
    text += fmt::format("    '{} '*' -'*) _smelt_offer '{}' ;;\n", command.name, join(all, " "));
    if (command.operands.empty()) return text;
    return text + fmt::format("    '{} '*) {};;\n", command.name, bash_action(command.operands.front()));
}

std::string zsh_quoted(std::string_view text) {
    std::string result;
    for (const char c : text) result += c == '\'' ? std::string_view("'\\''") : std::string_view(&c, 1);
    return '\'' + result + '\'';
}

/// The ":message:action" of a specification for _arguments.
std::string zsh_value(const Parameter& parameter) {
    std::string action = " ";
    if (parameter.takes == Takes::Nothing) return "";
    if (parameter.takes == Takes::File) action = "_files";
    if (parameter.takes == Takes::Folder) action = "_files -/";
    if (!parameter.offers.empty()) {
        const std::string offers = join(parameter.offers, " ");
        action = parameter.offers_starts() ? "{compadd -S \"\" " + offers + '}' : '(' + offers + ')';
    }
    return fmt::format(":{}:{}", escaped(parameter.value, ":"), action);
}

std::string zsh_specifications(const CommandSyntax& command) {
    std::string text;
    const auto add = [&](const std::string& one) { text += " \\\n            " + zsh_quoted(one); };
    for (const Parameter& parameter : command.flags) {
        const std::string times = parameter.repeats ? "*" : '(' + join(parameter.flags, " ") + ')';
        for (const std::string& flag : parameter.flags) {
            const char* joint = parameter.takes == Takes::Nothing ? "" : flag.starts_with("--") ? "=" : "+";
            add(fmt::format("{}{}{}[{}]{}", times, flag, joint, escaped(parameter.help, "[]\\"), zsh_value(parameter)));
        }
    }
    for (const Parameter& operand : command.operands) add((operand.repeats ? "*" : "") + zsh_value(operand));
    return text;
}

std::string fish_quoted(std::string_view text) {
    return '\'' + escaped(text, "'\\") + '\'';
}

std::string fish_value(const Parameter& parameter) {
    if (parameter.takes == Takes::File) return " -F";
    if (parameter.takes == Takes::Folder) return " -f -a '(__fish_complete_directories)'";
    return parameter.offers.empty() ? " -f" : " -f -a " + fish_quoted(join(parameter.offers, " "));
}

std::string fish_lines(const CommandSyntax& command, const std::string& opening) {
    std::string text;
    for (const Parameter& parameter : command.flags) {
        text += opening;
        for (const std::string& flag : parameter.flags)
            text += flag.starts_with("--") ? " -l " + flag.substr(2) : " -s " + flag.substr(1);
        if (parameter.takes != Takes::Nothing) text += " -r" + fish_value(parameter);
        text += fmt::format(" -d {}\n", fish_quoted(parameter.help));
    }
    for (const Parameter& operand : command.operands) text += fmt::format("{}{}\n", opening, fish_value(operand));
    return text;
}

} // namespace

std::string bash_completions(const Syntax& syntax) {
    std::string text = std::string(bash_opening) + bash_cases(syntax.program);
    text += fmt::format("    ' '*) _smelt_offer '{}' ;;\n", command_names(syntax));
    for (const CommandSyntax& command : syntax.commands) text += bash_cases(command);
    return text + "    esac\n}\n\ncomplete -F _smelt smelt\n";
}

std::string zsh_completions(const Syntax& syntax) {
    std::string summaries;
    std::string cases;
    for (const CommandSyntax& command : syntax.commands) {
        summaries += fmt::format("    {}\n", zsh_quoted(command.name + ':' + command.summary));
        cases +=
            fmt::format("    {})\n        _arguments -s{}\n        ;;\n", command.name, zsh_specifications(command));
    }
    return fmt::format(R"(#compdef smelt
# Zsh completions for smelt, from `smelt generate zsh`.

local curcontext=$curcontext state state_descr line
local -A opt_args
local -a summaries=(
{})

_arguments -C -s{} \
            ':command:->command' '*::argument:->argument' && return

if [[ $state == command ]]; then
    _describe command summaries
else
    case $words[1] in
{}    esac
fi
)",
                       summaries, zsh_specifications(syntax.program), cases);
}

std::string fish_completions(const Syntax& syntax) {
    std::string text = R"(# Fish completions for smelt, from `smelt generate fish`.

function __smelt_command_is -a wanted
    set -l words (commandline -opc)[2..]
    while string match -qr -- '^-' "$words[1]"
        test "$words[1]" = -C; and set -e words[2]
        set -e words[1]
    end
    test "$words[1]" = "$wanted"
end

complete -c smelt -f
)";
    const auto opening_for = [](const CommandSyntax& command) {
        return fmt::format("complete -c smelt -n '{}'", trim("__smelt_command_is " + command.name));
    };
    text += fish_lines(syntax.program, opening_for(syntax.program));
    for (const CommandSyntax& command : syntax.commands) {
        text += fmt::format("\n{} -a {} -d {}\n{}", opening_for(syntax.program), command.name,
                            fish_quoted(command.summary), fish_lines(command, opening_for(command)));
    }
    return text;
}

} // namespace smelt::cli

#pragma once

// The command line as plain data, from which completions and the manual page are written.

#include <string>
#include <vector>

namespace smelt::cli {

/// A flag, or what a command takes without one.
struct Parameter {
    enum class Takes { Nothing, Text, File, Folder };

    /// Such as "-j" and "--jobs". An operand has none.
    std::vector<std::string> flags;
    /// What help calls its value.
    std::string value;
    std::string help;
    Takes takes = Takes::Nothing;
    /// Texts worth offering. One that ends in '=' is only the start of a value.
    std::vector<std::string> offers;
    bool is_required = false;
    bool repeats = false;

    bool offers_starts() const { return !offers.empty() && offers.front().ends_with('='); }
};

struct CommandSyntax {
    /// Empty for the program itself.
    std::string name;
    std::string summary;
    std::string footer;
    std::vector<Parameter> flags;
    std::vector<Parameter> operands;
};

struct Syntax {
    std::string version;
    CommandSyntax program;
    std::vector<CommandSyntax> commands;
};

/// Read from the definitions that parse the command line.
Syntax command_line_syntax();

std::string bash_completions(const Syntax& syntax);
std::string zsh_completions(const Syntax& syntax);
std::string fish_completions(const Syntax& syntax);

/// smelt(1), in roff.
std::string manual_page(const Syntax& syntax);

} // namespace smelt::cli

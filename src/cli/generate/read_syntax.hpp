#pragma once

#include "base/text.hpp"
#include "cli/generate/syntax.hpp"

#include <CLI/App.hpp>

namespace smelt::cli {

/// What help calls a value tells what it is: a kind of path, or its choices joined by '|'.
inline Parameter syntax_of(const CLI::Option& option) {
    Parameter parameter{.value = option.get_type_name(),
                        .help = option.get_description(),
                        .is_required = option.get_required(),
                        .repeats = option.get_expected_max() > 1};
    for (const std::string& name : option.get_snames()) parameter.flags.push_back('-' + name);
    for (const std::string& name : option.get_lnames()) parameter.flags.push_back("--" + name);
    if (option.get_expected_max() == 0) return {std::move(parameter.flags), "", std::move(parameter.help)};

    std::string& value = parameter.value;
    if (value.empty()) value = option.get_name(true);
    parameter.takes = Parameter::Takes::Text;
    if (value.find('|') != value.npos) {
        for (const std::string_view choice : split(value, '|')) parameter.offers.emplace_back(choice);
    } else if (value.ends_with("DIR")) {
        parameter.takes = Parameter::Takes::Folder;
    } else if (value == "FILE" || value == "OUT" || value == "PNG" || (option.get_positional() && value != "TYPE")) {
        parameter.takes = Parameter::Takes::File;
    }
    return parameter;
}

inline CommandSyntax syntax_of(const CLI::App& app) {
    CommandSyntax command{app.get_parent() ? app.get_name() : "", app.get_description(), app.get_footer()};
    for (const CLI::Option* option : app.get_options())
        (option->get_positional() ? command.operands : command.flags).push_back(syntax_of(*option));
    return command;
}

} // namespace smelt::cli

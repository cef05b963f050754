#pragma once

#include <map>
#include <string>
#include <string_view>

namespace smelt::cryengine {

/// Keys, in lower case, with their values as they were written.
using Properties = std::map<std::string, std::string>;

/// An integer, true/yes/enable/y/t or false/no/disable/n/f, in any letter case. An empty value is true.
/// Throws Error, naming `key`, for anything else.
bool read_flag(std::string_view key, std::string_view value);

/// Throws Error, naming `key`, unless `value` is a whole number.
int read_integer(std::string_view key, std::string_view value);

/// Reads `/key=value /key="a value"`, as a CryTIF or an .exportsettings file holds it. Throws Error if it is malformed.
Properties parse_file_settings(std::string_view text);

/// The way back. Throws Error for what that syntax can't hold, such as a double quote.
std::string spell_file_settings(const Properties& settings);

} // namespace smelt::cryengine

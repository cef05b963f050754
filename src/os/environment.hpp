#pragma once

#include <map>
#include <string>

namespace smelt::os {

using Variables = std::map<std::string, std::string>;

void note_consulted(const char* name);

/// The environment variables that this process has asked for, with their values: another process that agrees on these
/// would have done the same.
Variables consulted_variables();

/// For those that only shape what a process shows.
void forget_consulted_variables();

} // namespace smelt::os

#pragma once

// What only the commands that change or follow sources need.

#include <optional>
#include <string>

namespace smelt::os {

/// Makes missing folders. Throws Error, with the system's reason.
void move_file(const std::string& from, const std::string& to);

/// Whether nobody may write to it, as version control leaves a file that isn't checked out.
bool is_read_only(const std::string& path);

/// Whether it has hard links, through which it may change with no event in its folder.
bool has_several_names(const std::string& path);

/// Puts a question on standard error and returns the line typed; nothing unless both are a terminal's.
std::optional<std::string> ask_user(const std::string& question);

} // namespace smelt::os

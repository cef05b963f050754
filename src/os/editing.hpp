#pragma once

// What only the commands that change or follow sources need.

#include "base/bytes.hpp"

#include <optional>
#include <string>

namespace smelt::os {

/// Makes missing folders. Throws Error, with the system's reason.
void move_file(const std::string& from, const std::string& to);

/// Gives a file other bytes, through any link and with its permissions kept. Even after a power cut it is wholly the
/// old file or the new.
void replace_contents(const std::string& path, ByteView bytes);

bool can_write_in(const std::string& folder);

/// Whether nobody may write to it, as version control leaves a file that isn't checked out.
bool is_read_only(const std::string& path);

/// Whether it has hard links, through which it may change with no event in its folder.
bool has_several_names(const std::string& path);

/// Puts a question on standard error and returns the line typed; nothing unless both are a terminal's.
std::optional<std::string> ask_user(const std::string& question);

} // namespace smelt::os

#pragma once

// Edits TOML as text, so that comments and layout stay as people wrote them.

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace smelt::edit {

/// A string as TOML spells it.
std::string toml_string(std::string_view text);

/// Puts `spelled` in place of the first string from `line` on that holds `value`.
void replace_string(std::string& toml, int line, const std::string& value, const std::string& spelled);

/// Gives the key at a path of tables a value, or with none removes it. The text must be valid. Returns false, and
/// changes nothing, if the key is written in a way that can't be edited, such as `[[key]]`.
bool set_key(std::string& toml, std::span<const std::string> path, const std::optional<std::string>& spelled);

/// Adds a line before all others, where it is in no table, with the file's own line ending.
void prepend_line(std::string& toml, const std::string& line);

/// Adds lines at the end, likewise.
void append_lines(std::string& toml, const std::vector<std::string>& lines);

/// Adds a table to the list that a top-level key holds, or starts one. Returns false, and changes nothing, if the key
/// is written in a way that can't be added to.
bool add_table(std::string& toml, const std::string& key, const std::vector<std::string>& assignments);

} // namespace smelt::edit

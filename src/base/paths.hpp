#pragma once

// Paths and asset names as text, with '/' between the parts. Nothing here looks at the disk.

#include <string>
#include <string_view>

namespace smelt {

/// "a/b/c.png" gives "a/b"; "c.png" gives "".
std::string_view folder_of(std::string_view path);

/// "a/b/c.png" gives "c.png".
std::string_view file_name_of(std::string_view path);

/// "a/b/c.tar.gz" gives ".gz"; "a.b/c" and ".hidden" give "".
std::string_view extension_of(std::string_view path);

std::string_view without_extension(std::string_view path);

/// `path` seen from `folder`, unless it is absolute. An empty part is the current folder.
std::string join_path(std::string_view folder, std::string_view path);

/// With "." and ".." worked out, backslashes read as slashes, and no slash at the end. The current folder is "".
std::string normal_path(std::string_view path);

/// Whether `path` is `folder` or lies below it; both are normal.
bool is_within(std::string_view path, std::string_view folder);

/// Whether `name` is a normal relative path to something below the folder that it starts from.
bool stays_inside(std::string_view name);

} // namespace smelt

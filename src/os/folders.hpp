#pragma once

// Whatever fails here throws Error, with the path and the system's reason. An empty path is the working folder.

#include <optional>
#include <string>
#include <vector>

namespace smelt::os {

struct FolderEntry {
    std::string name;
    /// Links are followed; one that leads nowhere counts as a file.
    bool is_folder = false;
    bool is_link = false;
};

/// Sorted by name, bytewise.
std::vector<FolderEntry> list_folder(const std::string& path);

bool is_folder(const std::string& path);

/// The absolute path with every link followed, as far as it exists.
std::string real_path(const std::string& path);

/// `path` below `root` as the disk spells it, ignoring letter case and Unicode form, so that a reference means the
/// same on every system. Nothing if there is no such file. Throws Error if several fit and none exactly.
std::optional<std::string> find_file(const std::string& root, const std::string& path);
std::optional<std::string> find_folder(const std::string& root, const std::string& path);

/// The file that running `name` would start: looked for along PATH, unless it has a slash.
std::optional<std::string> find_program(const std::string& root, const std::string& name);

void make_folders(const std::string& path);

/// Removes `path` and then its parents while they are empty, stopping short of `root`.
void remove_empty_folders(std::string path, const std::string& root);

void remove_tree(const std::string& path);

std::string working_folder();
void set_working_folder(const std::string& path);

} // namespace smelt::os

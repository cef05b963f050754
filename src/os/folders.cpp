#include "os/folders.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/search_path.hpp"
#include "os/stamp.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <memory>

namespace smelt::os {
namespace {

const char* system_path(const std::string& path) {
    return path.empty() ? "." : path.c_str();
}

mode_t mode_at(int folder, const char* name, int flags) {
    struct stat status;
    return fstatat(folder, name, &status, flags) == 0 ? status.st_mode : 0;
}

void check(const std::error_code& failure, std::string_view action, const std::string& path) {
    if (!failure) return;
    errno = failure.value();
    throw_system_error(action, path);
}

using PathTest = bool (*)(const std::string&);

/// Adds each path that passes `test` and that `parts` may mean, starting from `found` below `root`.
void collect_spellings(const std::string& root, const std::string& found, std::span<const std::string_view> parts,
                       PathTest test, std::vector<std::string>& spellings) {
    const std::string path = join_path(root, found);
    if (parts.empty()) {
        if (test(path)) spellings.push_back(found);
    } else if (parts[0].empty() || parts[0] == "..") {
        collect_spellings(root, parts[0].empty() ? "/" : join_path(found, ".."), parts.subspan(1), test, spellings);
    } else if (is_folder(path) && access(system_path(path), R_OK) == 0) {
        const std::string wanted = fold_case(parts[0]);
        for (const FolderEntry& entry : list_folder(path)) {
            if (fold_case(entry.name) != wanted) continue;
            collect_spellings(root, join_path(found, entry.name), parts.subspan(1), test, spellings);
        }
    }
}

std::optional<std::string> find_spelling(const std::string& root, const std::string& path, PathTest test) {
    if (test(join_path(root, path))) return path;
    if (path.empty()) return std::nullopt; // Its one empty part would be taken for the start of an absolute path.
    std::vector<std::string> spellings;
    collect_spellings(root, "", split(path, '/'), test, spellings);
    if (spellings.size() > 1) {
        throw Error(fmt::format("'{}' could mean '{}'", path, join(spellings, "' or '")), "rename one of them");
    }
    return spellings.empty() ? std::nullopt : std::optional(spellings.front());
}

} // namespace

std::vector<FolderEntry> list_folder(const std::string& path) {
    const std::unique_ptr<DIR, int (*)(DIR*)> folder(opendir(system_path(path)), closedir);
    if (!folder) throw_system_error("list", path);
    const int number = dirfd(folder.get());

    std::vector<FolderEntry> entries;
    for (errno = 0; const dirent* entry = readdir(folder.get()); errno = 0) {
        const std::string_view name = entry->d_name;
        if (name == "." || name == "..") continue;
        const mode_t mode =
            entry->d_type == DT_UNKNOWN ? mode_at(number, entry->d_name, AT_SYMLINK_NOFOLLOW) : DTTOIF(entry->d_type);
        const mode_t target = S_ISLNK(mode) ? mode_at(number, entry->d_name, 0) : mode;
        entries.push_back({std::string(name), S_ISDIR(target), S_ISLNK(mode)});
    }
    if (errno != 0) throw_system_error("list", path);
    std::ranges::sort(entries, {}, &FolderEntry::name);
    return entries;
}

bool is_folder(const std::string& path) {
    return S_ISDIR(mode_at(AT_FDCWD, system_path(path), 0));
}

std::string real_path(const std::string& path) {
    std::error_code failure;
    const auto real = std::filesystem::weakly_canonical(join_path(working_folder(), path), failure);
    check(failure, "follow", path);
    return real.has_filename() ? real : real.parent_path();
}

std::optional<std::string> find_file(const std::string& root, const std::string& path) {
    return find_spelling(root, path, [](const std::string& file) { return stamp_of(file).has_value(); });
}

std::optional<std::string> find_folder(const std::string& root, const std::string& path) {
    return find_spelling(root, path, is_folder);
}

std::optional<std::string> find_program(const std::string& root, const std::string& name) {
    if (name.find('/') != name.npos) return find_file(root, name);
    for (const std::string& path : places_of_program(name)) {
        const std::string full = join_path(root, path);
        if (stamp_of(full) && access(full.c_str(), X_OK) == 0) return path;
    }
    return std::nullopt;
}

void make_folders(const std::string& path) {
    std::error_code failure;
    std::filesystem::create_directories(system_path(path), failure);
    check(failure, "make the folder", path);
}

void remove_empty_folders(std::string path, const std::string& root) {
    while (path.size() > root.size() && rmdir(path.c_str()) == 0) path.resize(folder_of(path).size());
}

void remove_tree(const std::string& path) {
    std::error_code failure;
    std::filesystem::remove_all(path, failure);
    if (failure != std::errc::not_a_directory) check(failure, "remove", path);
}

std::string working_folder() {
    std::error_code failure;
    const auto path = std::filesystem::current_path(failure);
    check(failure, "find the folder", ".");
    return path;
}

void set_working_folder(const std::string& path) {
    if (chdir(system_path(path)) != 0) throw_system_error("enter the folder", path);
}

} // namespace smelt::os

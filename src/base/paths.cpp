#include "base/paths.hpp"

#include <algorithm>
#include <filesystem>

namespace smelt {

std::string_view folder_of(std::string_view path) {
    const auto slash = path.rfind('/');
    return slash == path.npos ? "" : path.substr(0, std::max<std::size_t>(slash, 1));
}

std::string_view file_name_of(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

std::string_view extension_of(std::string_view path) {
    const auto name = file_name_of(path);
    const auto dot = name.rfind('.');
    return dot == name.npos || dot == 0 ? "" : name.substr(dot);
}

std::string_view without_extension(std::string_view path) {
    return path.substr(0, path.size() - extension_of(path).size());
}

std::string join_path(std::string_view folder, std::string_view path) {
    if (folder.empty() || path.starts_with('/')) return std::string(path);
    std::string joined;
    joined.reserve(folder.size() + 1 + path.size());
    joined += folder;
    if (!path.empty() && !folder.ends_with('/')) joined += '/';
    joined += path;
    return joined;
}

std::string normal_path(std::string_view path) {
    std::string normal(path);
    std::ranges::replace(normal, '\\', '/');
    normal = std::filesystem::path(normal).lexically_normal().generic_string();
    if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
    return normal == "." ? "" : normal;
}

bool is_within(std::string_view path, std::string_view folder) {
    if (folder.empty()) return !path.starts_with('/') && !is_within(path, "..");
    return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

bool stays_inside(std::string_view name) {
    if (name.find('\0') != name.npos) return false;
    for (;;) {
        const auto part = name.substr(0, name.find('/'));
        if (part.empty() || part == "." || part == "..") return false;
        if (part.size() == name.size()) return true;
        name.remove_prefix(part.size() + 1);
    }
}

} // namespace smelt

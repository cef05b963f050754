#include "shader/includes.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "shader/permutations.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::shader {
namespace {

constexpr std::string_view root = "//";
constexpr std::size_t deepest_nesting = 64;
constexpr std::size_t most_includes = 10'000;

/// Where a path starts: "", "//" or some "../". Paths that start at different places may yet name one file.
std::string_view anchor_of(std::string_view path) {
    return path.substr(0, path.find_first_not_of("./"));
}

bool is_same_file(const Includes::File& one, const Includes::File& other) {
    if (one.source.text != other.source.text) return false;
    return one.path.empty() || anchor_of(one.path) != anchor_of(other.path) ||
           fold_case(one.path) == fold_case(other.path);
}

std::string folder_with_root(std::string_view path) {
    if (!path.starts_with(root)) return std::string(folder_of(path));
    return std::string(root) + std::string(folder_of(path.substr(root.size())));
}

} // namespace

std::string include_path(std::string_view folder, std::string_view name) {
    if (name.starts_with(root)) folder = root;
    const std::string_view start = folder.starts_with(root) ? root : "";
    // Engines write "/lib/noise.glsl" for a file below their shader folder, never below the disk's root.
    name.remove_prefix(std::min(name.find_first_not_of("/\\"), name.size()));
    return std::string(start) + normal_path(join_path(folder.substr(start.size()), name));
}

Includes::Includes(const SourceText& shader, const Files& files) : files_(files) {
    nest_.push_back(&known_.emplace_back(File{"", "shader", shader}));
    if (shader.once) read_once_ = nest_;
}

const Includes::File* Includes::open(std::string_view name, bool in_angle_brackets, std::size_t depth) {
    nest_.resize(std::min(depth, nest_.size()));
    const File* file = find(name, in_angle_brackets);
    if (!file) {
        throw Error(fmt::format("there is no file '{}' to include", name),
                    "correct the path, or add its folder to `include_folders`");
    }
    if (file->source.once) {
        if (std::ranges::any_of(read_once_, [&](const File* read) { return is_same_file(*read, *file); })) {
            return nullptr;
        }
        read_once_.push_back(file);
    }
    refuse_endless(*file);
    nest_.push_back(file);
    return file;
}

std::string Includes::path_of(std::string_view label) const {
    const auto found = std::ranges::find(known_, label, &File::label);
    return found == known_.end() ? "" : found->path;
}

const Includes::File* Includes::find(std::string_view name, bool in_angle_brackets) {
    const auto nearby = [&] {
        const File* file = load(include_path(folder_with_root(nest_.back()->path), name));
        return file ? file : load(include_path("", name));
    };
    if (const File* file = in_angle_brackets ? nullptr : nearby()) return file;
    for (const std::string& folder : files_.folders()) {
        if (const File* file = load(include_path(folder, name))) return file;
    }
    return in_angle_brackets ? nearby() : nullptr;
}

const Includes::File* Includes::load(const std::string& path) {
    if (path.empty()) return nullptr;
    if (const auto found = std::ranges::find(known_, path, &File::path); found != known_.end()) return &*found;
    const auto bytes = files_.read(path);
    if (!bytes) return nullptr;
    try {
        return &known_.emplace_back(File{path, new_label(path), read_source_text(*bytes)});
    } catch (const Error& error) {
        throw Error(fmt::format("'{}' can't be included: {}", path, error.what()));
    }
}

std::string Includes::new_label(std::string_view path) const {
    std::string label(file_name_of(path));
    std::ranges::replace_if(
        label, [](char letter) { return letter != '.' && !is_identifier(std::string{'_', letter}); }, '_');
    const bool is_taken = std::ranges::count(known_, label, &File::label) > 0;
    return is_taken ? fmt::format("{}~{}", label, known_.size()) : label;
}

void Includes::refuse_endless(const File& file) {
    // An include guard ends a cycle the first time that it comes round.
    if (std::ranges::count(nest_, &file) >= 2) {
        std::vector<std::string> cycle{file.path};
        for (auto outer = nest_.rbegin(); *outer != &file; ++outer) cycle.insert(cycle.begin(), (*outer)->path);
        throw Error(fmt::format("the includes form a cycle: {} -> {}", file.path, join(cycle, " -> ")),
                    "add `#pragma once` or include guards");
    }
    if (nest_.size() > deepest_nesting) throw Error(fmt::format("includes nest more than {} deep", deepest_nesting));
    if (++opened_ > most_includes) {
        throw Error(fmt::format("files are included more than {} times", most_includes), "add `#pragma once`");
    }
}

} // namespace smelt::shader

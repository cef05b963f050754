#pragma once

#include "dialects/cryengine/textures/properties.hpp"

#include <optional>
#include <span>
#include <vector>

namespace smelt::cryengine::rc {

/// The options in force, however many levels they came from.
struct Options {
    Properties values;

    bool has(const std::string& key) const { return values.contains(key); }
    std::string text(const std::string& key, const std::string& fallback = {}) const;

    /// These throw Error for a malformed value. A bare key is 1.
    bool flag(const std::string& key, bool fallback = false) const;
    int level(const std::string& key) const;
    int threads() const;

    /// The parts between semicolons.
    std::vector<std::string> list(const std::string& key) const;

    /// These, with `stronger` on top.
    Options with(const Properties& stronger) const;

    /// A path as Windows might spell it, made absolute, and in the disk's spelling as far as it exists.
    /// Throws Error for a drive that stands for nothing.
    std::string locate(std::string_view path) const;
    std::string locate_folder(std::string_view path) const;

    /// Only with slashes for backslashes, and the drive replaced.
    std::string translate(std::string_view path) const;
};

struct CommandLine {
    std::optional<std::string> filespec;
    Options options;
    /// Those after the filespec.
    std::vector<std::string> ignored;

    void add(std::string_view word);

    /// The lines of an rc_options.txt, which may lack their slashes.
    void add_lines(std::string_view text);
};

std::vector<std::string> split_list(std::string_view text);

/// Without line endings, surrounding spaces or a byte-order mark, and without the empty ones.
std::vector<std::string_view> lines_of(std::string_view text);

} // namespace smelt::cryengine::rc

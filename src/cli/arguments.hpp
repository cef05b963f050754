#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace smelt::cli {

struct Invocation;

/// Returns the exit status.
using Command = int (*)(Invocation&);

/// The command line. Each command has the flags that its help lists.
struct Arguments {
    /// Null if parsing has done all that was asked, as for --help.
    Command command = nullptr;

    std::string folder;
    bool quiet = false;
    bool verbose = false;
    bool json = false;

    std::vector<std::string> paths;
    std::vector<std::string> platforms;
    std::vector<std::string> assignments;
    /// Zero for every core.
    int jobs = 0;
    bool force = false;
    bool dry_run = false;
    bool once = false;
    bool werror = false;
    bool unmatched = false;
    bool unused = false;
    bool dot = false;
    bool markdown = false;
    bool frames = false;
    bool csv = false;
    bool open = false;
    bool poll = false;
    bool all = false;
    std::optional<std::size_t> sample;
    std::optional<std::uint64_t> max_size;
    std::string trace;
    std::vector<std::string> listeners;
    /// Negative for the last one used.
    int port = -1;

    std::string input;
    std::string output;
    std::string preset;
    std::string type;
    std::vector<std::string> kinds;
    std::string dialect;
    std::string on_clash;
    std::string patch_from;
    std::string by;
    std::size_t top = 10;
    int level = 0;
    double gain = 8;
};

/// `words` excludes the program's name. Throws Error for bad usage.
Arguments parse_arguments(std::span<const std::string> words);

} // namespace smelt::cli

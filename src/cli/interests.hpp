#pragma once

#include "os/stamp.hpp"

#include <map>
#include <vector>

namespace smelt::cli {

class OpenProject;

/// What a project's next build depends on. Paths are absolute.
struct Interests {
    std::string root;
    std::string script;
    std::string source;
    std::string output;
    /// Smelt's other folders, which may lie among the sources.
    std::vector<std::string> excluded;
    /// Project files, plugins, programs, and all that assets read or looked for; each with whether it was there.
    std::map<std::string, bool> files;
    /// As the build left them.
    std::map<std::string, os::FileStamp> products;
};

/// Call it after a build, with the time that its pass began by `os::file_clock_ns`.
Interests interests_of(const OpenProject& project, std::int64_t pass_ns);

} // namespace smelt::cli

#pragma once

#include "blk/read.hpp"

#include <map>
#include <set>

namespace smelt::dagor {

/// Reads a project's BLK files from the disk, and finds what they include as Dagor's tools do.
class BlkFiles {
public:
    /// `root` is the folder of application.blk.
    explicit BlkFiles(std::string root = {}) : root_(std::move(root)) {}

    /// For a file that is met on its own: with the mount points of the project that it lies in, if any.
    static BlkFiles around(const std::string& path);

    /// Takes in the mount points of application.blk.
    void mount(const blk::Block& application);

    /// The same mount points, and nothing read yet.
    BlkFiles fresh() const;

    blk::Block read(const std::string& path);

    /// It points into this.
    blk::Host host();

    /// The file, and those read so far that include it, directly or not.
    std::set<std::string> with_includers(const std::string& file) const;

    /// With those that were looked for in vain.
    std::set<std::string> included;
    /// Each once.
    std::vector<Diagnostic> warnings;

    void warn(Place place, std::string message);

private:
    std::optional<blk::Included> find_included(const std::string& written, const std::string& from);
    std::vector<std::string> candidates_for(std::string_view path, const std::string& from) const;

    std::string root_;
    std::string sdk_folder_ = "develop";
    /// By "%name", in folded case.
    std::map<std::string, std::string> mounts_;
    /// By the file that they include.
    std::map<std::string, std::set<std::string>> includers_;
    std::set<std::string> warned_;
};

/// Throws Error if the file is too large to be a BLK.
std::string read_text(const std::string& path);

} // namespace smelt::dagor

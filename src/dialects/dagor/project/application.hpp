#pragma once

#include "dialects/dagor/project/blk_files.hpp"
#include "project/config.hpp"

namespace smelt::dagor {

/// One of Smelt's platforms, in Dagor's words.
struct Platform {
    /// "PC", "iOS" or "and".
    std::string target;
    /// The name of a project's own platform that is like one of those.
    std::string profile;

    /// The names that a block or a key may have for it, the most particular first.
    std::vector<std::string> names() const;
};

/// What application.blk says of assets. Classes are compared in any letter case, and paths start at the root.
class Application {
public:
    /// Throws Error for a mistake in the file.
    explicit Application(BlkFiles& files);

    /// As application.blk spells it. Nothing if it isn't allowed.
    std::optional<std::string> find_class(const std::string& name) const;
    bool exports(const std::string& class_name) const;

    /// The folder that holds the bases.
    std::string source_folder() const;

    /// `usual`, unless destinations lie elsewhere.
    std::string output_folder(const std::string& usual) const;

    std::optional<std::string> destination_of(const Platform& platform) const;

    std::string file;
    /// Empty allows any.
    std::vector<std::string> classes;
    std::vector<std::string> bases;
    /// `export{}` and `build{}`.
    blk::Block exporting;
    blk::Block building;
};

Platform platform_for(const project::Config& config, const std::string& name);

/// The path that leads from one folder to a file or another folder.
std::string path_between(const std::string& folder, const std::string& path);

} // namespace smelt::dagor

#pragma once

#include "dialects/cryengine/textures/ini.hpp"
#include "os/trail.hpp"
#include "project/dialect.hpp"

#include <memory>

namespace smelt::cryengine {

constexpr std::string_view dialect_name = "cryengine";
constexpr const char* ini_file_name = "rc.ini";

/// A project whose sources are a CRYENGINE asset folder. Its root is the working folder.
class ProjectLayout final : public project::Dialect {
public:
    /// Reads the root's rc.ini, if there is one. Throws Error for a mistake in it, or a platform that it lacks.
    ProjectLayout(const project::Config& config, const project::ScanOptions& options);

    /// An asset for each .cryasset, named as its main file.
    project::Inventory scan() override;

    bool holds_settings(std::string_view path) const override;
    std::vector<std::string> project_files() const override { return {ini_file_name}; }
    project::ForeignSettings settings_of(const engine::Catalog& catalog, engine::Target target) const override;

    /// Answers the texture compiler, and makes the DDS of any TIF on request. The catalog then points into this.
    void serve(engine::Catalog& catalog) const;

    /// For each of the project's platforms. `folder` is the source's, from the root.
    engine::Recipes recipes_for(const std::string& type, const std::string& folder) const;

    std::string animation_config_folder() const;

    const Ini ini;
    std::vector<Platform> platforms;

private:
    void scan_folder(const std::string& folder, const os::Trail& trail, project::Inventory& found) const;
    engine::Asset asset_for(const std::string& descriptor_name) const;
    std::optional<engine::Asset> texture_for(const std::string& name, const std::string& given_source) const;

    const project::Config& config_;
    std::vector<std::string> excluded_;
    std::vector<std::string> platform_names_;
    mutable std::mutex mutex_;
    mutable std::map<std::string, engine::Recipes> recipes_;
};

} // namespace smelt::cryengine

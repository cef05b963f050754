#pragma once

#include "dialects/source/project/listing.hpp"
#include "dialects/source/project/options.hpp"
#include "project/dialect.hpp"

#include <set>
#include <unordered_map>

namespace smelt::source {

constexpr std::string_view dialect_name = "source";

/// A project that builds content/<mod>/ into game/<mod>/. Its root is the working folder.
class ProjectLayout final : public project::Dialect {
public:
    /// Throws Error for a mistake in the dialect's keys of smelt.toml, and for more than one platform.
    ProjectLayout(const project::Config& config, const project::ScanOptions& options);

    project::Inventory scan() override;
    bool holds_settings(std::string_view path) const override;
    bool is_source_among_products(std::string_view path) const override;
    std::vector<std::string> project_files() const override { return {}; }

    project::ForeignSettings settings_of(const engine::Catalog& catalog, engine::Target target) const override;
    std::vector<const engine::Compiler*> editable_types() const override { return {&texture_compiler_}; }
    project::EditedSettings edit(const engine::Catalog& catalog, std::size_t asset,
                                 const project::SettingChanges& changes) const override;

    void before_build(engine::Workspace& workspace, const engine::Catalog& catalog,
                      const engine::Selection& selection) const override;
    void after_build(engine::Workspace& workspace, const engine::Catalog& catalog,
                     engine::Report& report) const override;

    struct McaFile {
        /// From the root.
        std::string path;
        bool exists = false;
        /// What it holds, or would.
        std::string text;
    };

    /// Takes an asset's name, or the path from the content folder of an image or an .mca file, which needn't exist.
    /// Throws Error for anything else.
    McaFile mca_for(const std::string& name) const;

private:
    const Entry* find_entry(std::string_view name) const;
    Entry entry_to_be(const std::string& name) const;
    std::string mca_path(const Entry& entry) const;
    engine::Recipe recipe_for(const Entry& entry) const;
    project::ForeignSettings origins_of(const Entry& entry) const;
    std::string game_folder(const Entry& entry) const;
    void announce(engine::Report& report) const;

    const project::Config& config_;
    const project::ScanOptions& scan_options_;
    const ProjectOptions options_;
    const engine::Compiler& texture_compiler_;
    /// One for each asset, and sorted by name as those are.
    std::vector<Entry> entries_;
    /// By the game file that each makes or is: from the root, in folded case.
    std::unordered_map<std::string, const Entry*> by_game_file_;
    /// Likewise, those that earlier builds made. One that no asset makes any more is about to go.
    mutable std::set<std::string> derived_;
};

} // namespace smelt::source

#pragma once

#include "project/scan.hpp"

namespace smelt::source {

/// An asset as the files describe it.
struct Entry {
    /// From the content folder, or for a material from the game folder. An .mca file that describes an image, a QC or a
    /// material leaves that one's name to the asset.
    std::string name;
    /// From the root.
    std::string source;
    /// "texture", "model" or "material".
    std::string type;
    /// As the game folder spells it.
    std::string mod;
    /// From the mod's game folder. Empty for a model, whose QC says.
    std::string game_file;
    /// From the root. Empty if there is none.
    std::string mca;
    Settings vtf_options;
    std::optional<Diagnostic> problem;
};

/// Finds the assets of every mod. Files that are nothing's, and remarks, go into `inventory`.
std::vector<Entry> list_entries(const project::Config& config, const project::ScanOptions& options,
                                project::Inventory& inventory);

} // namespace smelt::source

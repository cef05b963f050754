#pragma once

#include "agent/routes/common.hpp"

namespace smelt::agent {

/// An asset file as a request would leave it. A preview and a save both start here, so they can't disagree.
class Draft {
public:
    /// Throws Error for a setting that the asset can't have.
    Draft(const KeptProject& project, std::size_t position, const Json& request);
    Draft(const Draft&) = delete;

    /// Nothing for an asset that can't have an asset file; its draft is then the asset as it is.
    std::optional<std::string> path;
    std::string text;
    /// For the compiler, where the settings are inside the source.
    std::string arguments;
    bool is_changed = false;
    project::Choice choice;
    /// For each platform.
    std::vector<engine::Recipe> recipes;
    /// Likewise, in a dialect that edits its own files.
    std::vector<project::ForeignSettings> foreign;

private:
    void edit_foreign(const KeptProject& project, std::size_t position, const Json& request);
    void edit_crytif(const KeptProject& project, const engine::Asset& asset, const Json& request);

    project::AssetFile file_;
};

} // namespace smelt::agent

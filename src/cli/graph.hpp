#pragma once

#include "cli/open_project.hpp"

namespace smelt::cli {

/// Graphviz's text for the graph of the selected assets and all that they reach.
std::string draw_graph(const OpenProject& project, const engine::Selection& selection);

/// The assets that no root reaches, and whose sources nothing uses; sorted.
std::vector<std::string> find_unused(OpenProject& project);

} // namespace smelt::cli

#pragma once

#include "script/tool.hpp"

namespace smelt::script {

/// A run with its tokens expanded for one scratch folder. The paths are absolute.
struct Plan {
    std::vector<std::string> arguments;
    std::vector<std::string> outputs;
    /// Empty if there is none.
    std::string depfile;
    /// What `$(TempDir)` stands for.
    std::string temporary_folder;
};

/// Also makes the folders, and writes the inputs that have no file. Throws Error for a bad token, and for an output
/// outside the scratch folder.
Plan lay_out(const ToolRun& run, const std::string& scratch);

} // namespace smelt::script

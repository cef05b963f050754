#pragma once

#include "dialects/cryengine/rc/session.hpp"

namespace smelt::cryengine::rc {

/// The files that a job's filespec, or its list files, stand for. What is missing is logged.
std::vector<Source> find_sources(const Job& job);

/// Every file in a folder and below it, hidden ones and the target root aside, as seen from `root`.
std::vector<std::string> list_tree(const Job& job, const std::string& root, const std::string& folder,
                                   bool recursive = true);

} // namespace smelt::cryengine::rc

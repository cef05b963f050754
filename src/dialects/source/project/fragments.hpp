#pragma once

#include <set>
#include <span>
#include <string>

namespace smelt::source {

/// Of the `files` in `folder`, the .qc files that have no `$modelname` and that another includes. They are no models.
std::set<std::string> find_qc_fragments(const std::string& folder, std::span<const std::string> files);

} // namespace smelt::source

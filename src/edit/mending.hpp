#pragma once

#include "edit/move.hpp"
#include "edit/survey.hpp"

namespace smelt::edit {

/// Adds to the plan the edits that keep every reference meaning what it meant, or a warning where it can't.
/// `carried` are files that stay in the same place beside the models that need them.
void mend_references(MovePlan& plan, const Survey& survey, const std::string& source_folder,
                     const std::set<std::string>& carried);

} // namespace smelt::edit

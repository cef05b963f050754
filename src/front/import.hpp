#pragma once

#include "dialects/cryengine/project/importer.hpp"
#include "front/project.hpp"

namespace smelt::front {

/// An import between its two phases, in any dialect.
class Import {
public:
    /// The first phase, which changes nothing. An empty dialect is Smelt's own.
    Import(const Project& project, const edit::ImportRequest& request, const std::string& dialect);

    /// The caller may drop files from it.
    edit::ImportPlan& plan() { return foreign_ ? foreign_->plan : plan_; }

    edit::Transaction changes() const { return foreign_ ? foreign_->changes() : changes_for(plan_); }

private:
    edit::ImportPlan plan_;
    std::optional<cryengine::Import> foreign_;
};

} // namespace smelt::front

#pragma once

#include "front/project.hpp"

#include <set>

namespace smelt::front {

struct Use {
    /// "source", "read", "absent", "run", "embed" or "require".
    std::string how;
    /// A path from the root, a program, or an asset's name.
    std::string name;

    bool is_asset() const { return how == "embed" || how == "require"; }
    auto operator<=>(const Use&) const = default;
};

/// What the asset used when it was last built, on any platform of this command.
std::set<Use> uses_of(const Project& project, const engine::Asset& asset);

/// Every use in the project, turned round.
class Users {
public:
    explicit Users(const Project& project);

    std::set<Use> of_file(const std::string& path) const { return find(false, path); }
    std::set<Use> of(const engine::Asset& asset) const;

private:
    std::set<Use> find(bool is_asset, const std::string& name) const;

    std::map<std::pair<bool, std::string>, std::set<Use>> users_;
};

/// Adds the assets that embed a selected one, where that is all that it is built for.
engine::Selection with_embedders(const Project& project, engine::Selection selection);

} // namespace smelt::front

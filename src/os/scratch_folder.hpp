#pragma once

#include "os/keeper.hpp"

namespace smelt::os {

/// A new, private folder among the system's temporary files. It goes when this object does, or when this process is
/// killed.
class ScratchFolder {
public:
    ScratchFolder();

    /// Absolute, with no links in it.
    const std::string& path() const { return path_; }

    const Keeper& keeper() const { return keeper_; }

private:
    std::string path_;
    Keeper keeper_;
};

} // namespace smelt::os

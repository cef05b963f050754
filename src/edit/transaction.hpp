#pragma once

#include "base/bytes.hpp"

#include <map>
#include <string>

namespace smelt::edit {

/// Changes to people's files, made all together or not at all. Paths start at the working folder.
struct Transaction {
    /// From and to. They come first.
    std::map<std::string, std::string> moves;
    std::map<std::string, Bytes> writes;

    /// The files that exist now and would be replaced or rewritten, as they are named now.
    std::vector<std::string> overwritten() const;

    /// Runs `checkout`, unless it is empty, with those files as further arguments; then makes the changes. If anything
    /// fails, it undoes them and throws Error.
    void commit(std::span<const std::string> checkout) const;
};

} // namespace smelt::edit

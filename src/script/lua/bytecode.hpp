#pragma once

#include "base/digest.hpp"

#include <set>
#include <vector>

namespace smelt::script::lua {

/// How a function, with those inside it, uses one of its upvalues.
struct UpvalueUse {
    /// The constant keys that it looks up or sets there. In `_ENV`, these are the globals that it names.
    std::set<std::string> keys;
    /// Whether it takes the value itself, after which it might use any key.
    bool taken = false;
};

struct CodeSummary {
    /// Of what the function does: not its file, its lines or its variables' names.
    Digest digest;
    std::vector<UpvalueUse> upvalues;
};

/// Reads what `lua_dump` wrote.
CodeSummary summarize_code(ByteView dump);

} // namespace smelt::script::lua

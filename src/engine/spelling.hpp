#pragma once

#include "engine/context.hpp"

namespace smelt::engine {

namespace topic {

/// How the disk spells a path from the root; empty if there is no such file.
constexpr std::string_view spelling = "spelling of";

} // namespace topic

/// `Context::read` finds a file in any letter case. Code that opens it by itself doesn't, so it depends on that too.
inline void depend_on_spelling(Context& context, const std::string& path) {
    if (!path.starts_with('/')) context.ask(topic::spelling, path);
}

} // namespace smelt::engine

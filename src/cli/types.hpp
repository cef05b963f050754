#pragma once

#include "engine/compiler.hpp"

namespace smelt::cli {

/// Every type that needs no plugin.
engine::Compilers built_in_types();

/// The engine::Loader of workers, for scripts' rules and plugins.
std::function<void(engine::Context&)> load_definition(const engine::Definition& definition);

} // namespace smelt::cli

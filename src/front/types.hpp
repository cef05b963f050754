#pragma once

#include "engine/compiler.hpp"

namespace smelt::front {

/// The word that makes `smelt` a worker process.
constexpr std::string_view worker_word = "--worker";

/// Every type that needs no plugin.
engine::Compilers built_in_types();

/// The engine::Loader of workers, for scripts' rules and plugins.
std::function<void(engine::Context&)> load_definition(const engine::Definition& definition);

} // namespace smelt::front

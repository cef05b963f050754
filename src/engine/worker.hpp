#pragma once

#include "engine/compiler.hpp"

namespace smelt::engine {

/// The whole life of a worker process: runs what its engine sends, and exits when the engine has gone.
[[noreturn]] void serve_as_worker(Compilers compilers, const Loader& load = {});

} // namespace smelt::engine

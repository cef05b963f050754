#pragma once

#include "engine/executor.hpp"

namespace smelt::remote {

class Farm;

/// It declines whatever doesn't succeed there, so every failure that people see is a local compiler's.
std::unique_ptr<engine::Executor> make_farm_executor(Farm& farm);

} // namespace smelt::remote

#pragma once

#include "dialects/cryengine/rc/session.hpp"

namespace smelt::cryengine::rc {

/// Logs what goes wrong with a file, and goes on with the others.
void run_job(const Job& job);

} // namespace smelt::cryengine::rc

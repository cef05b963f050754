#pragma once

#include "dialects/cryengine/rc/session.hpp"

namespace smelt::cryengine::rc {

/// The four rc_stats files, whose names start with `prefix`.
void write_statistics(const Session& session, const std::string& prefix);

} // namespace smelt::cryengine::rc

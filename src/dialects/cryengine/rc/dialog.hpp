#pragma once

#include "dialects/cryengine/rc/session.hpp"

namespace smelt::cryengine::rc {

/// Shows a TIF in the browser's texture inspector, and compiles it after each save and each Generate. Returns at
/// Enter or Ctrl-C, or once the page has gone.
void show_dialog(const Job& job, const Source& source);

} // namespace smelt::cryengine::rc

#pragma once

#include <functional>

namespace smelt::script::plugin {

/// Runs a plugin's code, and leaves the process as other compilers expect it. Any exception comes out as an Error.
void call_foreign(const std::function<void()>& code);

} // namespace smelt::script::plugin

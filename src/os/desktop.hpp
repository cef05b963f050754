#pragma once

#include <string>

namespace smelt::os {

/// Has the user's browser show a page, and doesn't wait. Throws Error if there is no way to start one.
void open_in_browser(const std::string& address);

} // namespace smelt::os

#pragma once

#include "base/error.hpp"

#include <string_view>

namespace smelt {

/// Notepad's "Unicode" and PowerShell's `>` write UTF-16. Throws Error, at `place`, for a text with its mark.
void refuse_utf16(std::string_view text, const Place& place = {});

} // namespace smelt

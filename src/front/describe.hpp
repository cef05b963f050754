#pragma once

#include "front/json.hpp"
#include "os/files.hpp"

namespace smelt::front {

/// Of any file that Smelt reads or writes. Throws Error for a broken one, or another kind.
Json describe_file(const std::string& path, const os::InputFile& file, bool with_frames);

} // namespace smelt::front

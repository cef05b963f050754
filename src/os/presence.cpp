#include "os/presence.hpp"

#include "base/paths.hpp"
#include "os/file_clock.hpp"
#include "os/folders.hpp"
#include "os/stamp.hpp"

namespace smelt::os {

bool may_have_existed_since(const std::string& path, std::int64_t time_ns) {
    if (stamp_of(path)) return true;
    // All that a removal leaves is a new time on the nearest folder.
    std::string folder(folder_of(path));
    while (!folder.empty() && !is_folder(folder)) folder.resize(folder_of(folder).size());
    return changed_since(join_path(folder, "."), time_ns);
}

} // namespace smelt::os

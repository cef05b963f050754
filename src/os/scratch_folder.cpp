#include "os/scratch_folder.hpp"

#include "base/paths.hpp"
#include "os/folders.hpp"
#include "os/process.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

namespace smelt::os {
namespace {

std::string make_private_folder() {
    const std::string parent = real_path(environment_variable("TMPDIR").value_or("/tmp"));
    std::string path = join_path(parent, "smelt-XXXXXX");
    if (!mkdtemp(path.data())) throw_system_error("make a scratch folder in", parent);
    return path;
}

/// Unpacked archives leave read-only folders, which can't be emptied.
void unlock_folders(const std::string& path) {
    chmod(path.c_str(), S_IRWXU);
    for (const FolderEntry& entry : list_folder(path)) {
        if (entry.is_folder && !entry.is_link) unlock_folders(join_path(path, entry.name));
    }
}

} // namespace

ScratchFolder::ScratchFolder()
    : path_(make_private_folder()), keeper_({}, [this](const Descriptor& lifeline) {
          char nothing = 0;
          if (read(lifeline.number(), &nothing, 1) != 0) return;
          unlock_folders(path_);
          remove_tree(path_);
      }) {}

} // namespace smelt::os

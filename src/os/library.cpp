#include "os/library.hpp"

#include "base/error.hpp"
#include "os/folders.hpp"

#include <dlfcn.h>

namespace smelt::os {

Library::Library(const std::string& path) {
    // A bare name would be looked for among the system's libraries.
    const std::string absolute = real_path(path);
    handle_ = dlopen(absolute.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_) return;
    std::string_view reason = dlerror();
    if (const std::string own = absolute + ": "; reason.starts_with(own)) reason.remove_prefix(own.size());
    throw Error(std::string(reason));
}

void* Library::find(const char* symbol) const {
    return dlsym(handle_, symbol);
}

} // namespace smelt::os

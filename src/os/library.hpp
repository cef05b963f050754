#pragma once

#include <string>

namespace smelt::os {

/// A shared library in this process. It is never unloaded, since its threads and exit handlers may outlast any use.
class Library {
public:
    /// Runs its initialisers. Throws Error, with the system's reason, if it or anything that it needs is missing.
    explicit Library(const std::string& path);

    /// Null if it exports no such name.
    void* find(const char* symbol) const;

private:
    void* handle_;
};

} // namespace smelt::os

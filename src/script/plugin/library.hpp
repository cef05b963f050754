#pragma once

#include "base/digest.hpp"
#include "base/error.hpp"
#include "os/stamp.hpp"
#include "script/plugin/table.hpp"

namespace smelt::script::plugin {

/// "can't load the plugin 'PATH': CAUSE".
Error load_error(const std::string& path, std::string_view cause);

/// Loads a plugin into this process, for good. Throws Error with the cause alone.
std::vector<Part> load_parts(const std::string& path);

/// A plugin's file, and the bytes that it had when the build began. Results are cached under those.
class PinnedFile {
public:
    PinnedFile(std::string path, const Digest& digest) : path_(std::move(path)), digest_(digest) {}

    /// Throws Error if the file has other bytes now.
    void check();

private:
    std::string path_;
    Digest digest_;
    os::FileStamp checked_;
};

} // namespace smelt::script::plugin

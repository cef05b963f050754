#pragma once

#include "base/bytes.hpp"

#include <optional>
#include <string>

namespace smelt::test {

/// A new folder that is removed with all that is in it.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const std::string& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ + '/' + name; }

    /// Makes missing folders on the way.
    void write(const std::string& name, std::string_view text) const;
    void write(const std::string& name, ByteView bytes) const { write(name, as_text(bytes)); }
    std::string read(const std::string& name) const;
    bool has(const std::string& name) const;
    void remove(const std::string& name) const;
    void rename(const std::string& from, const std::string& to) const;

    /// Every file below `folder`, relative to it and sorted.
    std::vector<std::string> list(const std::string& folder) const;

private:
    std::string path_;
};

Bytes load(const std::string& path);

/// A path inside the corpus of real assets that SMELT_CORPUS names; nothing without one, and the test skips itself.
std::optional<std::string> corpus_path(const std::string& name);

} // namespace smelt::test

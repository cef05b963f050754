#pragma once

#include "base/error.hpp"
#include "shader/source_text.hpp"

#include <deque>

namespace smelt::shader {

/// Follows the `#include` lines of one compilation.
class Includes {
public:
    struct File {
        /// As for `Files::read`; empty for the shader itself.
        std::string path;
        /// What glslang and debug information call it: unique, and with no folder.
        std::string label;
        SourceText source;
    };

    Includes(const SourceText& shader, const Files& files);

    const std::string& shader_label() const { return known_.front().label; }

    /// The file that a line asks for at `depth`, which is 1 in the shader itself. Null if `#pragma once` leaves it
    /// out. Throws Error if it is missing, or if the includes would never end.
    const File* open(std::string_view name, bool in_angle_brackets, std::size_t depth);

    /// The path behind a label; empty for the shader itself.
    std::string path_of(std::string_view label) const;

private:
    const File* find(std::string_view name, bool in_angle_brackets);
    const File* load(const std::string& path);
    std::string new_label(std::string_view path) const;
    void refuse_endless(const File& file);

    const Files& files_;
    std::deque<File> known_;
    /// The files being read, outermost first.
    std::vector<const File*> nest_;
    std::vector<const File*> read_once_;
    std::size_t opened_ = 0;
};

/// `name` seen from `folder`, made normal. Either may start with "//".
std::string include_path(std::string_view folder, std::string_view name);

} // namespace smelt::shader

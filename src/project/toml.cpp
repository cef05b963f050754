#include "project/toml.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

namespace smelt::project {

TomlNode read_toml(const std::string& root, const std::string& file) {
    try {
        const os::InputFile input(join_path(root, file));
        if (input.size() > largest_toml) throw Error("the file is larger than " + describe_size(largest_toml));
        return parse_toml(as_text(input.read_all()), file);
    } catch (const Error& error) {
        throw error.at({file});
    }
}

} // namespace smelt::project

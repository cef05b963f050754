#include "engine/name_pattern.hpp"

#include "base/error.hpp"
#include "base/paths.hpp"

namespace smelt::engine {

std::string NamePattern::resolve(std::string_view asset_name) const {
    if (base == Base::Stem) asset_name = without_extension(asset_name);
    if (base == Base::Folder) asset_name.remove_suffix(file_name_of(asset_name).size());
    if (base == Base::Output) asset_name = {};
    std::string name = std::string(asset_name) + suffix;
    if (!stays_inside(name)) throw Error("the name '" + name + "' doesn't lead to a file inside the output folder");
    return name;
}

} // namespace smelt::engine

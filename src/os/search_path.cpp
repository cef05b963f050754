#include "os/search_path.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/process.hpp"

namespace smelt::os {

std::vector<std::string> places_of_program(const std::string& name) {
    if (name.find('/') != name.npos) return {name};
    const std::string search_path = environment_variable("PATH").value_or("/usr/bin:/bin");
    const auto folders = split(search_path, ':');
    std::vector<std::string> places;
    places.reserve(folders.size());
    for (const auto folder : folders) places.push_back(join_path(folder.empty() ? "." : folder, name));
    return places;
}

} // namespace smelt::os

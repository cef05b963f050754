#include "dialects/cryengine/rc/session.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"

namespace smelt::cryengine::rc {

std::string Source::path() const {
    return join_path(root, name);
}

std::string Job::extension_for(const Source& source) const {
    return fold_case(trim(options.text("overwriteextension", std::string(extension_of(source.name))), "."));
}

std::string Job::target_root(const Source& source) const {
    return options.text("targetroot").empty() ? source.root : options.locate_folder(options.text("targetroot"));
}

} // namespace smelt::cryengine::rc

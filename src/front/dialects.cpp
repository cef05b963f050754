#include "front/dialects.hpp"

#include "dialects/cryengine/project/layout.hpp"
#include "dialects/source/project/layout.hpp"

namespace smelt::front {

project::Config load_config(const project::Extensions& extensions) {
    return extensions.load_config();
}

std::shared_ptr<project::Dialect> open_dialect(const project::Config& config, const project::ScanOptions& options,
                                               script::Script* script) {
    if (config.dialect.empty()) return nullptr;
    if (script) throw Error(Place{"smelt.lua"}, "a project of dialect " + config.dialect + " can't have a script");
    if (config.dialect == source::dialect_name) return std::make_shared<source::ProjectLayout>(config, options);
    return std::make_shared<cryengine::ProjectLayout>(config, options);
}

} // namespace smelt::front

#include "front/dialects.hpp"

#include "dialects/cryengine/project/layout.hpp"
#include "dialects/dagor/project/layout.hpp"
#include "dialects/source/project/layout.hpp"
#include "front/types.hpp"

namespace smelt::front {

project::Extensions load_extensions(const std::string& cache_folder, bool read_only) {
    return {built_in_types(), cache_folder, read_only, dagor::source_folder};
}

project::Config load_config(const project::Extensions& extensions) {
    project::Config config = extensions.load_config();
    if (config.dialect == "dagor") dagor::set_folders(config);
    return config;
}

std::shared_ptr<project::Dialect> open_dialect(const project::Config& config, const project::ScanOptions& options,
                                               script::Script* script) {
    if (config.dialect.empty()) return nullptr;
    if (config.dialect == "dagor") return dagor::open_project(config, options, script);
    if (script) throw Error(Place{"smelt.lua"}, "a project of dialect " + config.dialect + " can't have a script");
    if (config.dialect == source::dialect_name) return std::make_shared<source::ProjectLayout>(config, options);
    return std::make_shared<cryengine::ProjectLayout>(config, options);
}

} // namespace smelt::front

#include "front/import.hpp"

namespace smelt::front {

Import::Import(const Project& project, const edit::ImportRequest& request, const std::string& dialect) {
    const auto executor = project.build_options(1).make_executor();
    if (dialect == cryengine::dialect_name) {
        foreign_ = cryengine::plan_import(project.config, {project.config, project.scan_options}, *executor, request);
    } else {
        plan_ = plan_import(project.config, project.inventory, *executor, request);
    }
}

} // namespace smelt::front

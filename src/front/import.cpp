#include "front/import.hpp"

#include "base/paths.hpp"
#include "dialects/source/project/layout.hpp"
#include "dialects/source/project/mods.hpp"
#include "dialects/source/textures/compilers.hpp"

namespace smelt::front {
namespace {

/// There an image is an asset by its place alone.
void check_for_source(const edit::ImportRequest& request) {
    const std::string name = join_path(request.folder, file_name_of(request.file));
    if (!source::is_image(name)) throw Error("a Source project imports only images", "copy other files into place");
    if (!source::is_in_materialsrc(name)) throw Error("an image must go into a folder in <mod>/materialsrc");
}

} // namespace

Import::Import(const Project& project, const edit::ImportRequest& request, const std::string& dialect) {
    const bool is_source = dialect == source::dialect_name;
    if (is_source) check_for_source(request);
    const auto executor = project.build_options(1).make_executor();
    if (dialect == cryengine::dialect_name) {
        foreign_ = cryengine::plan_import(project.config, {project.config, project.scan_options}, *executor, request);
    } else {
        plan_ = plan_import(project.config, project.inventory, *executor, request);
    }
    if (!is_source) return;
    for (edit::ImportPlan::Asset& asset : plan_.assets) asset.asset_file.clear();
}

} // namespace smelt::front

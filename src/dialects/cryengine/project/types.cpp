#include "dialects/cryengine/project/types.hpp"

#include "base/text.hpp"
#include "dialects/cryengine/models/compilers.hpp"
#include "dialects/cryengine/project/descriptor.hpp"
#include "dialects/cryengine/textures/compiler.hpp"
#include "dialects/cryengine/textures/crytif.hpp"
#include "engine/context.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

constexpr const char* source_digest =
#include "cry_project_digest.inc"
    ;

/// They differ only so that people can tell a mesh from a material.
constexpr std::pair<std::string_view, const char*> copying_types[] = {{"texture", "cry_dds"},
                                                                      {"mesh", "cry_mesh"},
                                                                      {"skinnedmesh", "cry_skin"},
                                                                      {"skeleton", "cry_skeleton"},
                                                                      {"material", "cry_mtl"},
                                                                      {"animation", "cry_caf"},
                                                                      {"", "cry_data"}};

void copy_listed_files(engine::Context& context) {
    for (const std::string& file : read_descriptor(context.take_source(), "").files) {
        const auto bytes = context.read(file);
        if (!bytes) throw Error(fmt::format("its file '{}' is missing", file));
        context.emit(engine::NamePattern::in_folder(file), Bytes(bytes->begin(), bytes->end()));
    }
}

} // namespace

std::vector<engine::Compiler> all_compilers() {
    std::vector<engine::Compiler> all{texture_compiler(), model_compiler(), animation_compiler()};
    const auto make_tiff = [](engine::Context& context) {
        context.emit(engine::NamePattern::after_stem(".tif"), convert_to_tiff(context.source()));
    };
    all.push_back({.type = "cry_tiff", .version = all.front().version, .compile = make_tiff, .internal = true});
    for (const auto& entry : copying_types) {
        all.push_back({.type = entry.second, .version = source_digest, .compile = copy_listed_files, .internal = true});
    }
    return all;
}

std::string copying_type_for(std::string_view descriptor_type) {
    for (const auto& [theirs, ours] : copying_types) {
        if (theirs == fold_case(descriptor_type)) return ours;
    }
    return "cry_data";
}

} // namespace smelt::cryengine

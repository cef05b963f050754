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
struct CopyingType {
    std::string_view in_descriptor;
    const char* type;
    const char* shown_as;
};

constexpr CopyingType copying_types[] = {{"texture", "cry_dds", "dds"},
                                         {"mesh", "cry_mesh", "mesh"},
                                         {"skinnedmesh", "cry_skin", "mesh"},
                                         {"skeleton", "cry_skeleton", "skeleton"},
                                         {"material", "cry_mtl", "material"},
                                         {"animation", "cry_caf", "animation"},
                                         {"", "cry_data", "copy"}};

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
    all.front().shown_as = "texture";
    all.back().shown_as = "animation";
    const auto make_tiff = [](engine::Context& context) {
        context.emit(engine::NamePattern::after_stem(".tif"), convert_to_tiff(context.source()));
    };
    all.push_back({.type = "cry_tiff", .version = all.front().version, .compile = make_tiff, .internal = true});
    for (const CopyingType& entry : copying_types) {
        all.push_back({.type = entry.type,
                       .version = source_digest,
                       .compile = copy_listed_files,
                       .internal = true,
                       .shown_as = entry.shown_as});
    }
    return all;
}

std::string copying_type_for(std::string_view descriptor_type) {
    for (const CopyingType& entry : copying_types) {
        if (entry.in_descriptor == fold_case(descriptor_type)) return entry.type;
    }
    return "cry_data";
}

} // namespace smelt::cryengine

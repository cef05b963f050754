#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/animation/compress.hpp"
#include "dialects/cryengine/models/compilers.hpp"
#include "dialects/cryengine/models/config.hpp"
#include "dialects/cryengine/models/geometry/bones.hpp"
#include "engine/context.hpp"
#include "engine/questions.hpp"

#include <fmt/core.h>

namespace smelt::cryengine {
namespace {

constexpr const char* source_digest =
#include "cry_animation_digest.inc"
    ;

/// Gives an Error from `read` the file that it is about.
auto within(const std::string& file, const auto& read) {
    try {
        return read();
    } catch (const Error& error) {
        throw Error(Place{file, error.diagnostic().place.line}, error.what());
    }
}

std::string path_below(const engine::Context& context, std::string_view option, std::string_view path) {
    return normal_path(join_path(context.settings().text(option), trim(normal_path(path), "/")));
}

/// The skeleton's file, from the source's folder.
std::string resolve_alias(engine::Context& context, const std::string& alias, const std::string& settings_file) {
    if (alias.empty()) throw Error(Place{settings_file}, "no skeleton alias is set", "set `skeletonAlias`");
    const std::string list_file = path_below(context, "config_folder", "SkeletonList.xml");
    const auto bytes = context.read(list_file);
    if (!bytes) {
        throw Error(fmt::format("there is no '{}' to look up the skeleton alias '{}' in", list_file, alias),
                    "check /sourceroot and /animConfigFolder");
    }
    const ConfigNode list = within(list_file, [&] { return read_xml(*bytes); });
    std::vector<std::string> aliases;
    for (const ConfigNode& entry : list.children) {
        if (entry.key != "skeleton") continue;
        aliases.push_back(entry["name"].text);
        if (fold_case(aliases.back()) != fold_case(alias)) continue;
        if (entry["file"].text.empty())
            throw Error(Place{list_file}, fmt::format("the skeleton alias '{}' names no file", alias));
        return path_below(context, "source_root", entry["file"].text);
    }
    throw Error(Place{settings_file}, fmt::format("the skeleton alias '{}' is not in '{}'", alias, list_file),
                did_you_mean(alias, aliases));
}

std::vector<model::Joint> load_skeleton(engine::Context& context, const std::string& alias,
                                        const std::string& settings_file) {
    const std::string file = resolve_alias(context, alias, settings_file);
    const auto bytes = context.read(file);
    if (!bytes) throw Error(fmt::format("there is no skeleton '{}', which the alias '{}' stands for", file, alias));
    return within(file, [&] {
        const std::vector<Bone> bones = read_bones(read_chunk_file(*bytes));
        if (bones.empty()) throw Error("the skeleton has no bones");
        return to_joints(bones);
    });
}

void compile(engine::Context& context) {
    RawClip clip = read_intermediate(read_chunk_file(context.source()));
    const std::string source = context.ask(engine::topic::source_path);
    const std::string settings_file = fmt::format("{}.animsettings", without_extension(file_name_of(source)));
    const auto bytes = context.read(settings_file);
    if (!bytes) throw Error(fmt::format("there is no '{}' beside the clip to name its skeleton", settings_file));
    const AnimationSettings settings = read_animation_settings(*bytes, settings_file);
    const std::vector<model::Joint> skeleton = load_skeleton(context, settings.skeleton_alias, settings_file);
    for (const JointSettings& entry : settings.joints) {
        const auto is_meant = [&](const model::Joint& joint) { return entry.applies_to(joint.name); };
        if (!entry.is_part_of_name && std::ranges::none_of(skeleton, is_meant))
            context.warn(fmt::format("the skeleton has no joint '{}'", entry.name), {settings_file});
    }
    const auto is_moved = [&](const model::Joint& joint) { return clip.joints.contains(name_hash(joint.name)); };
    const std::size_t shared = std::ranges::count_if(skeleton, is_moved);
    if (shared > 0 && 2 * shared <= std::min(skeleton.size(), clip.joints.size() - 1)) {
        context.warn(fmt::format("only {} of its {} joints are in the skeleton '{}'", shared, clip.joints.size(),
                                 settings.skeleton_alias));
    }
    const CompressedClip compressed = compress_clip(std::move(clip), skeleton, settings);
    context.emit(engine::NamePattern::after_stem(".caf"), write_caf(compressed, context.settings().flag("big_endian")));
}

} // namespace

engine::Compiler animation_compiler() {
    return {
        .type = "cry_animation",
        .summary = "Compresses an .i_caf into a .caf",
        .version = source_digest,
        .options = {{"big_endian", false, "Writes big-endian chunks"},
                    {"source_root", std::string(), "Where skeletons' paths start, from the source's folder"},
                    {"config_folder", std::string(), "The folder of SkeletonList.xml, from the source's"}},
        .compile = compile,
        .declare_products = [](const Settings&) { return std::vector{engine::NamePattern::after_stem(".caf")}; },
        .internal = true,
    };
}

} // namespace smelt::cryengine

#include "compilers/model_load.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "compilers/model_images.hpp"
#include "engine/questions.hpp"
#include "model/composite.hpp"
#include "model/levels.hpp"
#include "model/names.hpp"
#include "model/read/read.hpp"
#include "model/space.hpp"
#include "model/validate.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::compilers {
namespace {

using model::Scene;

/// `file` is as for `read_model_file`.
Scene read_scene(engine::Context& context, const std::string& file, const char* hint = "") {
    Scene scene = read_model_file(context, file, hint);
    change_space(scene, {}, context.settings().number("scale"));
    if (supply_missing_ranges(scene))
        context.warn("a LOD group has no distances, so its levels change every 20 m", {normal_path(file)});
    for (model::Node& node : scene.nodes) node.is_joint |= context.settings().flag("all_animated");
    return scene;
}

/// NAME.lod01.EXT, for a source that is NAME.EXT or NAME.lod00.EXT.
std::string default_level_file(engine::Context& context, std::size_t level) {
    const std::string source(file_name_of(context.ask(engine::topic::source_path)));
    std::string_view stem = without_extension(source);
    if (fold_case(extension_of(stem)) == ".lod00") stem = without_extension(stem);
    return fmt::format("{}.lod{:02}{}", stem, level, extension_of(source));
}

Scene read_finest_level(engine::Context& context, const Settings& entry) {
    const bool is_named = !entry.text("file").empty();
    const std::string file = is_named ? entry.text("file") : default_level_file(context, 0);
    if (is_named || context.read(file)) return read_scene(context, file, "paths start at the source's folder");
    return read_scene(context, "");
}

Scene read_levels(engine::Context& context, std::span<const Settings> entries) {
    Scene scene = read_finest_level(context, entries.front());
    float nearest = 0;
    for (std::size_t level = 0; level < entries.size(); ++level) {
        const auto range = static_cast<float>(entries[level].number("range"));
        if (level == 0) {
            mark_finest_level(scene, range);
        } else {
            const std::string& named = entries[level].text("file");
            const std::string file = named.empty() ? default_level_file(context, level) : named;
            const Scene coarser = read_scene(context, file, "add it, or give that `lod` entry a `file`");
            try {
                add_level(scene, coarser, {static_cast<int>(level), nearest, range});
            } catch (const Error& error) {
                throw error.at({file});
            }
        }
        nearest = range;
    }
    return scene;
}

/// Reads each file once, into `parts`.
std::vector<model::Attachment> read_attachments(engine::Context& context, std::span<const Settings> entries,
                                                std::map<std::string, Scene>& parts) {
    std::vector<model::Attachment> attachments;
    for (const Settings& entry : entries) {
        const std::string &file = entry.text("file"), &to = entry.text("to"), &node = entry.text("node");
        if (!parts.contains(file)) parts[file] = read_scene(context, file, "paths start at the source's folder");
        attachments.push_back({file, &parts[file], to, node.empty() ? to : node, entry.text("prefix"),
                               read_attachments(context, entry.tables("attach"), parts)});
    }
    return attachments;
}

} // namespace

Scene read_model_file(engine::Context& context, const std::string& path, const char* hint) {
    const Bytes source = path.empty() ? context.take_source() : Bytes();
    const auto bytes = path.empty() ? std::optional<ByteView>(source) : context.read(path);
    if (!bytes) throw Error(fmt::format("there is no file '{}'", path), hint);

    const std::string file = normal_path(path), folder(folder_of(file));
    const model::ImportHost host{[&](const std::string& other) { return context.read(join_path(folder, other)); },
                                 [&](std::string message) { context.warn(std::move(message), {file}); }};
    const std::string name = file.empty() ? 'x' + context.ask(engine::topic::source_extensions) : file;
    try {
        Scene scene = model::read_model(*bytes, extension_of(name), host);
        for (model::Image& image : scene.images) {
            for (std::string& place : image.paths)
                place = normal_path(is_absolute_anywhere(place) ? place : join_path(folder, place));
        }
        return scene;
    } catch (const Error& error) {
        const Place& place = error.diagnostic().place;
        throw Error(Place{place.file.empty() ? file : join_path(folder, place.file), place.line}, error.what());
    }
}

LoadedModel load_model(engine::Context& context) {
    const Settings& settings = context.settings();
    const auto& levels = settings.tables("lod");
    LoadedModel loaded{levels.empty() ? read_scene(context, "") : read_levels(context, levels)};
    Scene& scene = loaded.scene;
    if (scene.nodes.empty()) throw Error("the model holds nothing");

    std::map<std::string, Scene> parts;
    const auto attachments = read_attachments(context, settings.tables("attach"), parts);
    if (!attachments.empty()) loaded.aliases = attach_parts(scene, attachments);
    tidy_names(scene);
    // Scaling and joining can overflow.
    if (settings.number("scale") != 1 || !attachments.empty() || !levels.empty()) validate(scene);
    return loaded;
}

bool holds_only_motion(const Scene& scene) {
    const bool moves = !scene.clips.empty() || std::ranges::any_of(scene.nodes, &model::Node::is_joint);
    return moves && scene.meshes.empty() && scene.lights.empty() && scene.cameras.empty();
}

} // namespace smelt::compilers

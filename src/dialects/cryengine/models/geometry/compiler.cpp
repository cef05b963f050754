#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/compilers.hpp"
#include "dialects/cryengine/models/geometry/assemble.hpp"
#include "engine/context.hpp"
#include "engine/questions.hpp"
#include "model/mesh/mesh.hpp"
#include "model/names.hpp"
#include "model/read/read.hpp"
#include "model/space.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::cryengine {
namespace {

using engine::NamePattern;
using model::none;
using model::Scene;
using model::UniqueNames;

constexpr const char* source_digest =
#include "cry_model_digest.inc"
    ;

/// Undoes `model::z_up`.
constexpr model::Axes to_z_up{{0, 2, 1}, {1, -1, 1}};

/// The nodes that have meshes, by level of detail.
using Levels = std::map<int, std::vector<int>>;

bool is_physics_proxy(const model::Node& node) {
    const std::string name = fold_case(node.name);
    return name.starts_with("$phys") || name.starts_with("$proxy") || name.starts_with("$collision");
}

/// Of a node in a LOD group, or of one called "$lod1", "$lod2_door"...
std::optional<int> level_of(const model::Node& node) {
    if (node.detail) return node.detail->level;
    const std::string name = fold_case(node.name);
    if (name.starts_with("$lod") && name[4] >= '0' && name[4] <= '9') return name[4] - '0';
    return std::nullopt;
}

std::string image_extension(const model::Image& image) {
    constexpr std::array<std::pair<std::string_view, const char*>, 8> signatures{{{"\x89PNG", ".png"},
                                                                                  {"\xFF\xD8\xFF", ".jpg"},
                                                                                  {"DDS ", ".dds"},
                                                                                  {"II*", ".tif"},
                                                                                  {"MM", ".tif"},
                                                                                  {"8BPS", ".psd"},
                                                                                  {"GIF8", ".gif"},
                                                                                  {"BM", ".bmp"}}};
    for (const auto& [signature, extension] : signatures) {
        if (as_text(image.embedded).starts_with(signature)) return extension;
    }
    const std::string path = image.paths.empty() ? "" : normal_path(image.paths.front());
    // TGA is the one usual format with no signature.
    return extension_of(path).empty() ? ".tga" : fold_case(extension_of(path));
}

/// Exporters often key a skeleton's one pose along the whole timeline, which doesn't make its file a clip.
bool moves_anything(const model::Clip& clip) {
    constexpr float noise = 1e-5F;
    return std::ranges::any_of(clip.tracks, [](const model::Track& track) {
        const std::size_t key_size = track.width() * track.values_per_key();
        for (std::size_t i = key_size; i < track.values.size(); ++i) {
            if (std::abs(track.values[i] - track.values[i % key_size]) > noise) return true;
        }
        return false;
    });
}

/// Joints go first: clips find them by name, so theirs must stay as they are.
void make_node_names_unique(Scene& scene) {
    const model::NodeJoints joints = model::choose_joints(scene);
    std::vector<std::string*> names;
    for (const bool wants_joints : {true, false}) {
        for (std::size_t i = 0; i < joints.size(); ++i) {
            if ((joints[i] != none) == wants_joints) names.push_back(&scene.nodes[i].name);
        }
    }
    UniqueNames(UniqueNames::Use::Label, "node").make_unique(names);
}

/// Decides which files a scene gives.
class Exporter {
public:
    Exporter(engine::Context& context, const model::ImportHost& host, const Scene& scene, const Markup& markup)
        : context_(context), host_(host), scene_(scene), markup_(markup),
          stem_(without_extension(file_name_of(context.name()))),
          materials_(plan_materials(scene, !markup.exports.empty(), stem_)),
          assembler_{scene, markup, materials_, context.settings().flag("big_endian")} {}

    void run() {
        warn_of_what_is_left_out();
        if (markup_.exports.empty()) export_whole_scene();
        for (const ExportNode& node : markup_.exports) export_node(node);
        if (emitted_.empty()) throw Error("the model has no triangles, joints or clips to export");

        const std::string folder = stem_ + ".fbm";
        for (const int index : used_libraries_) {
            const MaterialLibrary& library = materials_.libraries[index];
            emit(library.name, ".mtl", write_mtl(library, scene_, folder));
        }
        if (!context_.settings().flag("embedded_images")) return;
        for (const model::Image& image : scene_.images) {
            if (image.embedded.empty()) continue;
            emit(join_path(folder, image.name), image_extension(image), image.embedded);
        }
    }

private:
    void emit(std::string_view name, std::string_view extension, Bytes bytes) {
        const std::string file = normal_path(fmt::format("{}{}", name, extension));
        if (name.empty() || !stays_inside(file)) throw Error(fmt::format("'{}' can't be a file's name", file));
        if (!emitted_.insert(fold_case(file)).second)
            throw Error(fmt::format("the model would give '{}' twice", file), "rename an export node or a clip");
        context_.emit(NamePattern::in_folder(file), std::move(bytes));
    }

    /// Returns whether there was anything to draw.
    bool emit_geometry(const std::string& name, int level, std::string_view extension, GeometryFile file) {
        if (file.bytes.empty()) return false;
        if (file.library != none) used_libraries_.insert(file.library);
        emit(level == 0 ? name : fmt::format("{}_lod{}", name, level), extension, std::move(file.bytes));
        return true;
    }

    void emit_clip(const std::string& name, const Rig& rig, const model::Clip& clip) {
        emit(name, ".i_caf", write_intermediate(rig.sample(clip), assembler_.big_endian));
    }

    void warn_of_what_is_left_out() const {
        if (markup_.has_physics) host_.warn("physics data is not supported: the rigid bodies are left out");
        for (const model::Node& node : scene_.nodes) {
            if (is_physics_proxy(node))
                host_.warn(fmt::format("physics data is not supported: the proxy '{}' is left out", node.name));
        }
        for (const MaterialLibrary& library : materials_.libraries) {
            for (const SubMaterial& sub : library.subs) {
                if (sub.physics.empty()) continue;
                host_.warn(fmt::format("physics data is not supported: the material '{}' is {}, and its triangles {}",
                                       sub.name, sub.physics, sub.is_proxy() ? "are left out" : "won't collide"));
            }
        }
        if (std::ranges::any_of(scene_.meshes, [](const model::Mesh& mesh) { return !mesh.targets.empty(); }))
            host_.warn("morph targets are not supported, and are left out");
    }

    /// By node: whether it is `top` or below it. For `none`, all are.
    std::vector<bool> nodes_below(int top) const {
        std::vector<bool> below(scene_.nodes.size());
        for (int i = 0; i < std::ssize(below); ++i) {
            const int parent = scene_.nodes[i].parent;
            below[i] = top == none || i == top || (parent != none && below[parent]);
        }
        return below;
    }

    Levels meshes_among(const std::vector<bool>& members) const {
        Levels levels;
        std::vector<int> level(members.size());
        for (int i = 0; i < std::ssize(members); ++i) {
            const model::Node& node = scene_.nodes[i];
            level[i] = level_of(node).value_or(node.parent == none ? 0 : level[node.parent]);
            if (members[i] && node.mesh != none && !is_physics_proxy(node)) levels[level[i]].push_back(i);
        }
        return levels;
    }

    void export_whole_scene() {
        const std::vector<bool> all = nodes_below(none);
        const bool has_skins = std::ranges::any_of(scene_.nodes, [](const auto& node) { return node.skin != none; });
        const Rig rig(scene_, all, Rig::Root::AtOrigin, host_);
        for (const auto& [level, nodes] : meshes_among(all)) {
            std::vector<int> carried, still;
            for (const int node : nodes) {
                const bool is_carried =
                    scene_.nodes[node].skin != none || (has_skins && rig.bone_carrying(node) != none);
                (is_carried ? carried : still).push_back(node);
            }
            emit_geometry(stem_, level, ".cgf", assembler_.merged(stem_, still, none));
            emit_geometry(stem_, level, ".skin", assembler_.skinned(stem_, carried, rig));
        }
        if (rig.bones().empty()) return;

        if (!scene_.meshes.empty() || std::ranges::none_of(scene_.clips, moves_anything))
            emit_geometry(stem_, 0, ".chr", assembler_.skeleton(stem_, rig));
        UniqueNames names(UniqueNames::Use::File, "clip");
        for (const model::Clip& clip : scene_.clips) {
            const bool is_first = &clip == scene_.clips.data();
            emit_clip(is_first ? stem_ : fmt::format("{}_{}", stem_, names.take(clip.name)), rig, clip);
        }
    }

    void export_node(const ExportNode& node) {
        const std::string& type = node.file_type;
        if (type == "cga" || type == "anm") {
            host_.warn(fmt::format("the animation of nodes is not supported: '{}.{}' {}", node.name, type,
                                   type == "cga" ? "has only its geometry" : "is left out"));
        }
        if (type == "cgf" || type == "cga") {
            export_static(node);
        } else if (type == "chr" || type == "skin" || type == "caf" || type == "i_caf") {
            export_character(node);
        } else if (type != "anm") {
            host_.warn(fmt::format("the file type '{}' is not supported: '{}' is left out", type, node.name));
        }
    }

    void export_static(const ExportNode& node) {
        const std::vector<bool> members = nodes_below(node.node);
        bool has_triangles = false;
        for (const auto& [level, nodes] : meshes_among(members)) {
            has_triangles |=
                emit_geometry(node.name, level, '.' + node.file_type,
                              node.merges && node.file_type == "cgf" ? assembler_.merged(node.name, nodes, node.node)
                                                                     : assembler_.hierarchy(nodes, members, node.node));
        }
        if (!has_triangles) host_.warn(fmt::format("the export node '{}' has no triangles", node.name));
    }

    Rig rig_of(const ExportNode& node) const {
        // The skeleton may stand outside the export node.
        for (const int top : {node.node, none}) {
            Rig rig(scene_, nodes_below(top), Rig::Root::AsGiven, host_);
            if (!rig.bones().empty()) return rig;
        }
        throw Error(
            fmt::format("the export node '{}' is of the type {}, but has no joints", node.name, node.file_type));
    }

    void export_character(const ExportNode& node) {
        const Rig rig = rig_of(node);
        for (const ExportNode::Clip& clip : node.clips) emit_clip(clip.name, rig, scene_.clips[clip.index]);
        if (node.file_type.ends_with("caf")) {
            if (!node.clips.empty()) return;
            if (scene_.clips.size() == 1) return emit_clip(node.name, rig, scene_.clips.front());
            return host_.warn(fmt::format("no clip has an id that ends in '-{}', for its export node", node.name));
        }
        bool has_triangles = false;
        for (const auto& [level, nodes] : meshes_among(nodes_below(node.node))) {
            has_triangles |=
                emit_geometry(node.name, level, '.' + node.file_type, assembler_.skinned(node.name, nodes, rig));
        }
        if (has_triangles) return;
        if (node.file_type == "skin")
            return host_.warn(fmt::format("the export node '{}' has no triangles", node.name));
        emit_geometry(node.name, 0, ".chr", assembler_.skeleton(node.name, rig));
    }

    engine::Context& context_;
    const model::ImportHost& host_;
    const Scene& scene_;
    const Markup& markup_;
    std::string stem_;
    MaterialPlan materials_;
    Assembler assembler_;
    std::set<std::string> emitted_;
    std::set<int> used_libraries_;
};

void compile(engine::Context& context) {
    const model::ImportHost host{[&](const std::string& path) { return context.read(path); },
                                 [&](std::string message) { context.warn(std::move(message)); }};
    const std::string name = 'x' + context.ask(engine::topic::source_extensions);
    Scene scene = model::read_model(context.source(), extension_of(name), host);
    const Markup markup = read_markup(context.source(), scene);
    // Changing axes adds a node for each light and camera, and no file here holds those.
    for (model::Node& node : scene.nodes) node.light = node.camera = none;
    model::change_space(scene, to_z_up, 1);
    make_node_names_unique(scene);
    Exporter(context, host, scene, markup).run();
}

} // namespace

engine::Compiler model_compiler() {
    std::string version = fmt::format("{} {}", source_digest, model::mesh_library_versions());
    for (const model::Importer& importer : model::importers()) version.append(" ").append(importer.version);
    return {
        .type = "cry_model",
        .summary = "Turns Collada and FBX into .cgf, .chr, .skin, .mtl and .i_caf",
        .version = version,
        .options = {{"big_endian", false, "Writes big-endian chunks"},
                    {"embedded_images", false, "Also writes the images that the model holds, into NAME.fbm/"}},
        .compile = compile,
        .internal = true,
    };
}

} // namespace smelt::cryengine

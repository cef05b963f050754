#include "compilers/model.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "compilers/model_clips.hpp"
#include "compilers/model_contents.hpp"
#include "compilers/model_glb.hpp"
#include "compilers/model_links.hpp"
#include "compilers/model_load.hpp"
#include "compilers/model_options.hpp"
#include "engine/references.hpp"
#include "model/mesh/mesh.hpp"
#include "model/read/read.hpp"

#include <fmt/core.h>

#include <utility>

namespace smelt::compilers {
namespace {

using engine::NamePattern;
using model::Scene;

constexpr const char* source_digest =
#include "model_digest.inc"
    ;

constexpr const char* geometry_type = "model geometry";
constexpr const char* links_type = "model links";
constexpr const char* materials_type = "model materials";

/// The model that `skeleton` names: as an asset, or by its product, which may have any model's extension.
engine::Reference find_skeleton(engine::Context& context, const std::string& name) {
    const std::string stem(fold_case(extension_of(name)) == ".skeleton" ? without_extension(name) : name);
    if (auto found = look_for(context, {"model", "", stem})) return std::move(*found);
    for (const model::Importer& importer : model::importers()) {
        for (const std::string& extension : importer.extensions) {
            if (auto found = look_for(context, {"model", "", stem + extension})) return std::move(*found);
        }
    }
    return find_reference(context, {"model", "", name});
}

/// Nothing if the skeleton is this model's own, as when one rule names it for a whole folder.
std::optional<model::Skeleton> read_named_skeleton(engine::Context& context, MeshNeeds& needs) {
    const std::string& name = context.settings().text("skeleton");
    if (name.empty()) return std::nullopt;
    const engine::Reference owner = find_skeleton(context, name);
    if (without_extension(owner.product) == without_extension(context.name())) return std::nullopt;
    const ByteView file = context.embed(owner.asset);
    if (!model::is_skeleton(file))
        throw Error(fmt::format("'{}' makes no skeleton", owner.asset), "`all_animated` gives it one");
    context.require(owner.asset);
    needs.skeleton = std::string(without_extension(owner.product)) + ".skeleton";
    return model::read_skeleton(file);
}

/// The skeleton is the first product, so that it is what another model gets by embedding this one.
model::Skeleton emit_own_skeleton(engine::Context& context, const LoadedModel& loaded, MeshNeeds& needs) {
    const model::NodeJoints joints = choose_joints(loaded.scene);
    model::Skeleton skeleton = make_skeleton(loaded.scene, joints);
    for (const auto& [name, node] : loaded.aliases) skeleton.aliases[name] = joints[node];
    needs.has_own_skeleton = !skeleton.joints.empty() && wants_part(context.settings(), "skeleton") &&
                             settings_of_part(context, {"skeleton", "", ".skeleton"});
    if (needs.has_own_skeleton) context.emit(NamePattern::after_stem(".skeleton"), write_skeleton(skeleton));
    return skeleton;
}

void derive_materials(engine::Context& context, Scene& scene) {
    if (scene.materials.empty()) return;
    std::vector<Bytes> blobs(1);
    for (model::Image& image : scene.images) blobs.push_back(std::exchange(image.embedded, {}));
    blobs.front() = serialize(Scene{.materials = scene.materials, .images = scene.images});
    context.derive(materials_type, settings_for(material_link_options(), context.settings()), std::move(blobs),
                   NamePattern::own_name());
}

/// Passes on only what shapes the mesh, so that editing a clip or a material leaves it in the cache. Frees the
/// geometry.
void derive_geometry(engine::Context& context, Scene& whole, const model::NodeJoints& joints, MeshNeeds needs) {
    Scene scene{whole.nodes, {}, whole.skins, whole.lights, whole.cameras, whole.materials};
    for (model::Mesh& mesh : whole.meshes)
        scene.meshes.push_back({mesh.name, std::exchange(mesh.subsets, {}), mesh.targets});
    for (model::Material& material : scene.materials) {
        needs.materials.push_back(material.name);
        std::erase_if(material.body.textures, [](const auto& slot) { return slot.second.preset != "normal"; });
        for (auto& [name, slot] : material.body.textures) slot = {.preset = slot.preset, .uv_set = slot.uv_set};
        const bool blends = material.body.alpha_mode == material::AlphaMode::Blend; // Then triangles keep their order.
        material.body = {.textures = std::move(material.body.textures),
                         .alpha_mode = blends ? material::AlphaMode::Blend : material::AlphaMode::Opaque};
    }
    std::vector<Bytes> blobs;
    blobs.push_back(serialize(std::exchange(scene, {}), joints));
    blobs.push_back(serialize(needs));
    blobs.push_back(serialize(settings_for(mesh_link_options(), context.settings())));
    context.derive(geometry_type, settings_for(model::mesh_options(), context.settings()), std::move(blobs),
                   NamePattern::own_name());
}

void compile_model(engine::Context& context) {
    check_model_settings(context.settings());
    LoadedModel loaded = load_model(context);
    Scene& scene = loaded.scene;
    if (context.settings().text("container") == "glb") {
        return context.emit(NamePattern::after_stem(".glb"), compile_glb(context, std::move(scene)));
    }
    MeshNeeds needs;
    const auto named = read_named_skeleton(context, needs);
    const model::Skeleton skeleton = named ? *named : emit_own_skeleton(context, loaded, needs);
    const std::string prefix = named ? context.settings().text("joint_prefix") : "";
    if (!holds_only_motion(scene)) {
        const model::NodeJoints joints = named ? bind_joints(scene, skeleton, prefix) : choose_joints(scene);
        derive_materials(context, scene);
        if (wants_part(context.settings(), "mesh")) derive_geometry(context, scene, joints, needs);
    }
    if (wants_part(context.settings(), "animation"))
        derive_clips(context, scene, skeleton, prefix, {needs.skeleton, needs.has_own_skeleton});
}

void compile_geometry(engine::Context& context) {
    Scene scene;
    model::NodeJoints joints;
    Deserializer(context.take_source())(scene, joints);
    std::vector<Bytes> blobs;
    blobs.push_back(build_mesh(std::move(scene), std::move(joints), context.settings()));
    blobs.push_back(context.inputs()[1]);
    context.derive(links_type, deserialize<Settings>(context.inputs()[2]), std::move(blobs), NamePattern::own_name());
}

/// What else a model gives depends on what it holds.
std::vector<NamePattern> declare_products(const Settings& settings) {
    check_model_settings(settings);
    if (settings.text("container") != "glb") return {};
    return {NamePattern::after_stem(".glb")};
}

/// Scenes take about this many times their file's size, and compressed FBX more.
engine::Cost estimate(const Settings&, std::uint64_t source_size, const ReadAt&) {
    constexpr double bytes_per_second = 30e6;
    constexpr std::uint64_t growth = 6;
    return {static_cast<double>(source_size) / bytes_per_second, source_size * growth};
}

} // namespace

std::vector<engine::Compiler> model_compilers() {
    std::string version = fmt::format("{} {}", source_digest, model::mesh_library_versions());
    for (const model::Importer& importer : model::importers()) version += ' ' + importer.version;
    const auto link_step = [&](const char* type, std::vector<Option> options, void (*link)(engine::Context&)) {
        return engine::Compiler{.type = type,
                                .version = version,
                                .options = std::move(options),
                                .compile = link,
                                .runs_in_engine = true,
                                .internal = true};
    };
    return {{.type = "model",
             .summary = "Imports a model as a mesh, a skeleton, clips, materials and textures, or as a GLB",
             .version = version,
             .options = model_options(),
             .compile = compile_model,
             .declare_products = declare_products,
             .estimate = estimate},
            {.type = geometry_type,
             .version = version,
             .options = model::mesh_options(),
             .compile = compile_geometry,
             .estimate = estimate,
             .internal = true},
            {.type = std::string(model_contents_type),
             .version = version,
             .options = model_options(),
             .compile = list_model_contents,
             .internal = true},
            link_step(links_type, mesh_link_options(), link_mesh_file),
            link_step(materials_type, material_link_options(), link_materials)};
}

} // namespace smelt::compilers

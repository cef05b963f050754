#include "dialects/dagor/models/model.hpp"

#include "base/paths.hpp"
#include "dialects/dagor/models/level.hpp"
#include "engine/references.hpp"
#include "model/mesh/mesh.hpp"
#include "model/names.hpp"
#include "model/validate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfloat>

namespace smelt::dagor {
namespace {

using engine::NamePattern;

/// Returns its name.
std::string emit(engine::Context& context, const std::string& suffix, Bytes product) {
    context.emit(NamePattern::after_stem(suffix), std::move(product));
    return NamePattern::after_stem(suffix).resolve(context.name());
}

std::optional<Rig> find_named_rig(engine::Context& context, const model::Scene& finest, std::string& product) {
    const std::string& name = context.settings().text("ref_skeleton");
    if (name.empty()) return std::nullopt;
    const auto found = look_for(context, {"skeleton", "", name});
    if (!found) {
        context.warn(fmt::format("there is no skeleton '{}', which `ref_skeleton` names", name));
        return std::nullopt;
    }
    const model::Skeleton skeleton = model::read_skeleton(context.embed(found->asset));
    if (skeleton.joints.empty()) throw Error(fmt::format("the skeleton '{}' has no joints", name));
    context.require(found->asset);
    product = found->product;
    Rig rig(skeleton, finest, context.settings().text("joint_prefix"));
    if (!rig.prefix().empty()) context.note(fmt::format("its joints are those that start with '{}'", rig.prefix()));
    return rig;
}

/// A skin can't be drawn without a skeleton, so a model that names none gets its own.
Rig make_own_rig(engine::Context& context, model::Scene finest, std::string& product) {
    finest.nodes.front().is_joint = true;
    const model::Skeleton skeleton = make_skeleton(finest, choose_joints(finest));
    product = emit(context, "/bones.skeleton", write_skeleton(skeleton));
    return {skeleton, finest, ""};
}

bool has_skin(const Level& level) {
    return std::ranges::any_of(level.scene.nodes, [](const model::Node& node) { return node.skin != model::none; });
}

std::vector<model::Detail> read_ranges(engine::Context& context, std::span<const Settings> lods) {
    std::vector<model::Detail> details;
    float nearest = 0;
    for (const Settings& lod : lods) {
        const auto range = static_cast<float>(std::min<double>(lod.number("range"), FLT_MAX));
        const float farthest = range > 0 ? range : FLT_MAX;
        const int level = static_cast<int>(details.size());
        if (farthest <= nearest)
            context.warn(fmt::format("lod {} is never drawn: its `range` must be above those before it", level));
        details.push_back({level, nearest, farthest});
        nearest = std::max(nearest, farthest);
    }
    return details;
}

/// The product for each of a scene's images, by name.
std::map<std::string, std::string> link_textures(engine::Context& context, std::span<model::Image> images) {
    std::map<std::string, std::string> products;
    for (model::Image& image : images) {
        const std::string name =
            context.settings().text("texref_prefix") +
            (image.paths.empty() ? image.name : std::string(without_extension(file_name_of(image.paths.front()))));
        if (auto found = look_for(context, {"texture", "", name})) {
            context.require(std::move(found->asset));
            products[image.name] = std::move(found->product);
        } else if (!image.embedded.empty()) {
            const Settings converted{{{"convert", true}, {"fmt", "DXT1|DXT5"}}};
            context.derive("dagor_tex", converted, {std::move(image.embedded)},
                           NamePattern::after_stem('/' + image.name + ".tex"));
            products[image.name] = NamePattern::after_stem('/' + image.name + ".dds").resolve(context.name());
        } else {
            // It keeps its slot, so that a game can tell and show a stand-in.
            context.warn(fmt::format("the texture '{}' is missing: no asset of the class tex has that name", name));
            products[image.name] = name + ".dds";
        }
    }
    return products;
}

/// Returns the product of each.
std::vector<std::string> emit_materials(engine::Context& context, model::Scene& scene) {
    const auto textures = link_textures(context, scene.images);
    std::vector<std::string> products;
    products.reserve(scene.materials.size());
    for (auto [name, body] : scene.materials) {
        for (auto& slot : body.textures) slot.second.texture.name = textures.at(slot.second.texture.name);
        products.push_back(emit(context, '/' + name + ".material", write_product(body)));
    }
    return products;
}

} // namespace

void compile_model(engine::Context& context) {
    const Settings& settings = context.settings();
    // A rendInst with no `lod` has its source for its only level.
    std::vector<model::Detail> details = read_ranges(context, settings.tables("lod"));
    if (details.empty()) details.emplace_back();
    std::vector<Level> levels;
    levels.reserve(details.size());
    for (std::size_t i = 0; i < details.size(); ++i) {
        const bool is_source = i == 0 && settings.flag("starts_with_source");
        const std::string file = is_source ? "" : settings.tables("lod").at(i).text("fname");
        if (!is_source && file.empty()) throw Error(fmt::format("lod {} needs an `fname`", i));
        levels.push_back(read_level(context, file));
    }

    model::MeshLinks links;
    std::optional<Rig> rig;
    if (settings.flag("dynamic")) rig = find_named_rig(context, levels.front().scene, links.skeleton);
    if (!rig && std::ranges::any_of(levels, has_skin))
        rig = make_own_rig(context, levels.front().scene, links.skeleton);

    Model whole;
    for (std::size_t i = 0; i < levels.size(); ++i)
        add_level(context, whole, std::move(levels[i]), details[i], rig ? &*rig : nullptr);
    tidy_names(whole.scene);
    validate(whole.scene); // Merging can overflow.

    links.materials = emit_materials(context, whole.scene);
    Bytes mesh = build_mesh(std::move(whole.scene), std::move(whole.joints), complete_settings(model::mesh_options()));
    context.emit(NamePattern::after_stem(".mesh"), link_mesh(std::move(mesh), links));
}

} // namespace smelt::dagor

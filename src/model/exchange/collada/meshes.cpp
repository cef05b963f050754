#include "model/exchange/collada/meshes.hpp"

#include <fmt/core.h>

namespace smelt::model::exchange::collada {
namespace {

/// What lies between an instance and its geometry.
struct Chain {
    Element skin;
    Element morph;
    Element geometry;
};

Chain follow_controllers(Document& document, Element source) {
    Chain chain;
    while (is(source, "controller")) {
        const Element deformer = source.child("skin") ? source.child("skin") : source.child("morph");
        Element& place = is(deformer, "skin") ? chain.skin : chain.morph;
        if (!deformer) throw Error(fmt::format("the controller {} is empty", quote(name_of(source))));
        if (place) {
            throw Error(fmt::format("the controller {} is in a cycle, or lies under another of its kind",
                                    quote(name_of(source))));
        }
        place = deformer;
        source = document.find("geometry", attribute(deformer, "source"));
        if (!source) source = document.find("controller", attribute(deformer, "source"));
        if (!source) document.follow(deformer, "source", "geometry");
    }
    chain.geometry = source;
    return chain;
}

} // namespace

Meshes::Meshes(Document& document, Scene& scene) : document_(document), scene_(scene) {
    std::set<Element> used;
    document.root().find_node([&](Element element) {
        if (is(element, "instance_controller")) used.insert(document.find("controller", attribute(element, "url")));
        if (is(element, "skin")) used.insert(document.find("controller", attribute(element, "source")));
        return false;
    });
    for (const Element controller : document.all("controller")) {
        const Element morph = controller.child("morph");
        if (morph && !used.contains(controller))
            loose_morphs_.try_emplace(document.find("geometry", attribute(morph, "source")), morph);
    }
}

const MeshUse& Meshes::use(Element source, Element instance) {
    Bindings bindings;
    for (const Element binding :
         instance.child("bind_material").child("technique_common").children("instance_material")) {
        bindings.try_emplace(attribute(binding, "symbol"), binding);
    }
    std::string key;
    for (const auto& [symbol, binding] : bindings) key += fmt::format("{}\n{}\n", symbol, attribute(binding, "target"));
    const auto [entry, is_new] = uses_.try_emplace({source, key});
    if (is_new) entry->second = document_.within(source, [&] { return build(source, bindings); });
    return entry->second;
}

MeshUse Meshes::build(Element source, const Bindings& bindings) {
    Chain chain = follow_controllers(document_, source);
    if (!chain.geometry) return {};
    if (!chain.morph && loose_morphs_.contains(chain.geometry)) chain.morph = loose_morphs_[chain.geometry];
    Geometry geometry = read_geometry(document_, chain.geometry);
    if (geometry.origins.empty()) return {};

    MeshUse use{.mesh = static_cast<int>(scene_.meshes.size()), .morph = chain.morph};
    if (chain.morph) document_.within(chain.morph, [&] { apply_morph(document_, chain.morph, geometry); });
    if (chain.skin)
        use.skin = document_.within(chain.skin, [&] { return apply_skin(document_, chain.skin, geometry); });
    const bool shows_both_sides = is_double_sided(chain.geometry);
    for (std::size_t part = 0; part < geometry.origins.size(); ++part) {
        const int material = material_for(geometry.origins[part], bindings);
        geometry.mesh.subsets[part].material = material;
        if (material != none) scene_.materials[material].body.double_sided |= shows_both_sides;
    }
    scene_.meshes.push_back(std::move(geometry.mesh));
    return use;
}

/// A material's first use decides which UV sets its textures take.
int Meshes::material_for(const Origin& origin, const Bindings& bindings) {
    auto bound = bindings.find(origin.symbol);
    if (bound == bindings.end() && bindings.size() == 1) bound = bindings.begin();
    const Element binding = bound == bindings.end() ? Element() : bound->second;
    if (!binding && origin.symbol.empty()) return none;
    const Element material =
        binding ? document_.follow(binding, "target", "material") : document_.find("material", origin.symbol);
    if (!material) return none;

    const auto [entry, is_new] = materials_.try_emplace(material, static_cast<int>(scene_.materials.size()));
    if (!is_new) return entry->second;
    UvBindings uv_bindings;
    for (const Element input : binding.children("bind_vertex_input")) {
        const auto set = std::ranges::find(origin.uv_sets, size_attribute(input, "input_set", 0));
        if (set != origin.uv_sets.end()) uv_bindings[attribute(input, "semantic")] = set - origin.uv_sets.begin();
    }
    scene_.materials.push_back(read_material(document_, material, uv_bindings, scene_));
    return entry->second;
}

} // namespace smelt::model::exchange::collada

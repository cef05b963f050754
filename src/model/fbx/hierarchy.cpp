#include "model/fbx/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace smelt::model::fbx {
namespace {

constexpr int deepest_model = 4096;

/// Maya may name a second parent, for an instanced group. The first counts.
const Object* parent_of(const Object& model) {
    const auto is_parent = [](const Link& link) { return link.property.empty() && link.object->kind == "Model"; };
    const auto link = std::ranges::find_if(model.targets, is_parent);
    return link == model.targets.end() ? nullptr : link->object;
}

/// Old files carry the cameras of the program's own windows, outside the scene.
bool is_viewport(const Object& model) {
    return model.type == "CameraSwitcher" || (model.type == "Camera" && model.name.starts_with("Producer "));
}

struct Pending {
    const Object* object;
    Model* parent;
    int depth;
};

} // namespace

void find_models(Import& import) {
    std::vector<const Object*> all;
    std::unordered_map<const Object*, std::vector<const Object*>> children;
    for (const Object& object : import.document.objects()) {
        if (object.kind != "Model") continue;
        const Object* parent = parent_of(object);
        if (!parent && is_viewport(object) && !object.part("Model")) continue;
        all.push_back(&object);
        children[parent].push_back(&object);
    }
    if (all.size() > most_nodes) throw Error(fmt::format("the model has more than {} nodes", most_nodes));

    std::vector<Pending> pending;
    const auto queue_children = [&](const Object* of, Model* parent, int depth) {
        for (const Object* child : std::views::reverse(children[of])) pending.push_back({child, parent, depth});
    };
    for (queue_children(nullptr, nullptr, 0); !pending.empty();) {
        const auto [object, parent, depth] = pending.back();
        pending.pop_back();
        if (depth >= deepest_model) object->fail(no_record, fmt::format("is nested more than {} deep", deepest_model));
        Model& model = import.models.emplace_back(*object, parent);
        if (model.inheritance != Inheritance::Matrix) parent->is_divided_by = true;
        import.model_of[object] = &model;
        queue_children(object, &model, depth + 1);
    }

    const auto lost =
        std::ranges::find_if(all, [&](const Object* object) { return !import.model_of.contains(object); });
    if (lost == all.end()) return;
    // Whatever no root leads to hangs from a cycle, which enough steps upwards must reach.
    const Object* in_cycle = *lost;
    for (std::size_t step = 0; step < all.size(); ++step) in_cycle = parent_of(*in_cycle);
    in_cycle->fail(no_record, "is its own ancestor: the hierarchy has a cycle");
}

} // namespace smelt::model::fbx

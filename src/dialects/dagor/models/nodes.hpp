#pragma once

// What models and skeletons both ask of a scene's nodes.

#include "model/scene.hpp"

namespace smelt::dagor {

/// A switch in a node's script or, in other formats, among its properties. Nothing if it isn't set.
std::optional<bool> script_flag(const model::Node& node, const std::string& name);

/// Sets `is_joint` on what a clip moves, and removes the clips, lights and cameras, which are other classes' business.
void keep_only_nodes_and_meshes(model::Scene& scene);

/// By node: whether a skin names it.
std::vector<bool> find_bones(const model::Scene& scene);

/// Puts a node with no name first, and above all the others. The scene has no clips.
void add_root(model::Scene& scene);

} // namespace smelt::dagor

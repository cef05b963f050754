#pragma once

// The steps from an object graph to a scene, in their order. They work in the file's own axes and units.

#include "model/fbx/transform.hpp"
#include "model/importer.hpp"

namespace smelt::model::fbx {

struct Import {
    const Document& document;
    const ImportHost& host;
    Budget budget;
    /// One for each of the scene's clips.
    std::vector<Take> takes;
    /// Parents first.
    std::deque<Model> models;
    std::unordered_map<const Object*, const Model*> model_of;
    Scene scene;
};

/// Fills `models`. Throws Error if they form a cycle.
void find_models(Import& import);

/// A node for each model, with its tracks and its artist's properties.
void add_nodes(Import& import);

/// With their materials, skins, morph targets and those targets' tracks.
void add_meshes(Import& import);

void add_lod_groups(Import& import, double metres_per_unit);

/// `up` is the file's, for those that look at a target.
void add_lights_and_cameras(Import& import, const glm::dvec3& up);

Properties user_properties(const Object& model);

} // namespace smelt::model::fbx

#pragma once

#include "model/fbx/document.hpp"
#include "model/importer.hpp"

namespace smelt::model::fbx {

/// Turns texture objects into slots, and adds each one's image to the scene once.
class Textures {
public:
    Textures(const Document& document, Scene& scene);

    /// Without a preset; nothing if no image lies behind the object. `uv_sets` names those of the mesh.
    std::optional<material::Slot> slot_for(const Object& texture, std::span<const std::string> uv_sets);

private:
    const std::string& image_of(const Object& texture);

    Scene& scene_;
    /// By file name: of several videos of one file, only one holds its bytes.
    std::unordered_map<std::string_view, const Record*> contents_;
    std::unordered_map<const Object*, std::string> images_;
};

} // namespace smelt::model::fbx

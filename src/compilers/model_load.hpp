#pragma once

#include "engine/context.hpp"
#include "model/scene.hpp"

namespace smelt::compilers {

struct LoadedModel {
    /// Valid, with unique names. Its images' paths start at the source's folder.
    model::Scene scene;
    /// As `attach_parts` gives them.
    std::map<std::string, int> aliases;
};

/// One valid scene, as its file has it. `path` starts at the source's folder, and so do its images' paths; an empty
/// one takes the source from the context. `hint` is for a file that is missing.
model::Scene read_model_file(engine::Context& context, const std::string& path, const char* hint = "");

/// Reads the source with its LOD files and attachments, at the settings' scale. Takes the source from the context.
LoadedModel load_model(engine::Context& context);

/// Whether it has joints or clips, and nothing that would make a mesh.
bool holds_only_motion(const model::Scene& scene);

} // namespace smelt::compilers

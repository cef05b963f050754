#pragma once

// What CRYENGINE's exporters add to Collada.

#include "model/scene.hpp"

namespace smelt::cryengine {

/// A node with the id "CryExportNode_<name>", which stands for a file.
struct ExportNode {
    struct Clip {
        int index = model::none;
        std::string name;
    };

    std::string name;
    int node = model::none;
    /// In lower case: "cgf", "chr", "i_caf"...
    std::string file_type = "cgf";
    bool merges = true;
    std::vector<Clip> clips;
};

struct Markup {
    std::vector<ExportNode> exports;
    /// By node: the text that the engine is to find on it.
    std::map<int, std::string> properties;
    bool has_physics = false;
};

/// `scene` is what was read from `file`, with its names unchanged. Any file but Collada has no markup.
Markup read_markup(ByteView file, const model::Scene& scene);

} // namespace smelt::cryengine

#pragma once

// The steps from a document to a scene.

#include "model/gltf/accessor.hpp"

namespace smelt::model::gltf {

/// A file that is being read.
struct Input {
    Input(ByteView file, const ImportHost& import_host)
        : host(import_host), document(parse_document(file, host)), buffers(document, file.size(), host) {}

    const Accessor& accessor(int index) {
        return accessors_.try_emplace(index, document, index, buffers).first->second;
    }

    const ImportHost& host;
    const Document document;
    Buffers buffers;

private:
    std::map<int, Accessor> accessors_;
};

/// A node that reaches the scene.
struct Placement {
    /// In the file; `none` for a LOD group that the file only implies.
    int source = none;
    /// An earlier placement.
    int parent = none;
    std::optional<Detail> detail;
};

struct Hierarchy {
    /// In the file's order, as far as parents can come first.
    std::vector<Placement> placements;
    /// By the file's node: its placement, or `none` if it is left out.
    std::vector<int> placed;
};

/// The default scene's nodes, with their levels of detail and the joints that they need. Throws Error at a cycle.
Hierarchy read_hierarchy(const Input& input);

/// By the file's node: the scene's nodes that draw its mesh.
using Instances = std::vector<std::vector<int>>;

/// Fills in nodes, which begin with the placements, and the meshes, skins, lights and cameras that they hold.
Instances read_nodes(Input& input, const Hierarchy& hierarchy, Scene& scene);

Mesh read_mesh(Input& input, int index);

/// With the images.
void read_materials(Input& input, Scene& scene);

void read_clips(Input& input, const Hierarchy& hierarchy, const Instances& instances, Scene& scene);

/// For the groups that the file only implies.
void read_lod_ranges(const Input& input, const Hierarchy& hierarchy, Scene& scene);

} // namespace smelt::model::gltf

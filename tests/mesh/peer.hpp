#pragma once

// What the corpus tests and the benchmark share.

#include "model/gltf/gltf.hpp"
#include "model/mesh/mesh.hpp"
#include "model/names.hpp"
#include "model/validate.hpp"
#include "support/files.hpp"

#include <list>

namespace smelt::test {

/// What `gltfpack -cc -v` 0.18 reports.
struct PackedByGltfpack {
    const char* file;
    std::size_t vertex_bytes;
    std::size_t index_bytes;
};

constexpr std::array<PackedByGltfpack, 4> gltfpack_sizes{{
    {"FlightHelmet/FlightHelmet.gltf", 510'490, 105'988},
    {"Knight.glb", 68'748, 7'516},
    {"cesium_man.gltf", 33'930, 5'696},
    {"chest_gold.glb", 19'583, 1'648},
}};

inline const Settings compression_alone{{{"mesh_compression", true}}};
inline const Settings gltfpack_precision{
    {{"mesh_compression", true}, {"position_bits", 14.0}, {"uv_bits", 12.0}, {"normal_bits", 8.0}}};

inline model::Scene import_gltf(const std::string& path) {
    std::list<Bytes> files{load(path)};
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    const auto read = [&](const std::string& name) { return ByteView(files.emplace_back(load(folder + name))); };
    model::Scene scene = model::gltf_importer().read(files.front(), {read});
    model::tidy_names(scene);
    model::validate(scene);
    return scene;
}

inline Bytes build_with(model::Scene scene, const Settings& given) {
    model::NodeJoints joints = model::choose_joints(scene);
    return model::build_mesh(std::move(scene), std::move(joints), complete_settings(model::mesh_options(), given));
}

} // namespace smelt::test

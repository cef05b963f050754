#include "base/text.hpp"
#include "model/gltf/gltf.hpp"
#include "model/gltf/reading.hpp"

#include <fmt/core.h>
#include <meshoptimizer.h>

namespace smelt::model {
namespace {

bool looks_like_gltf(ByteView file) {
    const std::string_view text = trim(without_byte_order_mark(as_text(file)), " \t\r\n");
    return gltf::is_glb(file) || (text.starts_with('{') && text.find("\"asset\"") != std::string_view::npos);
}

Scene read_gltf(ByteView file, const ImportHost& host) {
    gltf::Input input(file, host);
    const gltf::Hierarchy hierarchy = read_hierarchy(input);
    Scene scene;
    const gltf::Instances instances = read_nodes(input, hierarchy, scene);
    read_materials(input, scene);
    read_clips(input, hierarchy, instances, scene);
    read_lod_ranges(input, hierarchy, scene);
    return scene;
}

} // namespace

Importer gltf_importer() {
    return {.extensions = {".gltf", ".glb"},
            .asset_kinds = {"mesh", "skeleton", "animation", "material", "texture"},
            .recognizes = looks_like_gltf,
            .read = read_gltf,
            .version = fmt::format("tinygltf {}, meshoptimizer {}", TINYGLTF_VERSION, MESHOPTIMIZER_VERSION)};
}

} // namespace smelt::model

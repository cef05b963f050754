#include "fixture.hpp"

#include "base/paths.hpp"
#include "model/gltf/gltf.hpp"

#include <fmt/core.h>

namespace smelt::test {

model::Scene hero() {
    model::Scene scene;
    scene.nodes = {{"hips"}, {"hand", 0, {{1, 0, 0}}}, {.name = "body", .mesh = 0, .skin = 0}};
    scene.skins = {{{0, 1}, {2, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}}}};
    scene.meshes = {{"body",
                     {{.material = 0,
                       .indices = {0, 1, 2},
                       .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
                       .uv_sets = {{{0, 0}, {1, 0}, {0, 1}}},
                       .influences = 1,
                       .joints = {1, 1, 1},
                       .weights = {1, 1, 1}}}}};
    scene.images = {{"paint", {}, noise_png(1)}, {"bumps", {}, flat_png({128, 128, 255, 255})}};
    scene.materials = {{"Skin",
                        {.textures = {{"base_color", {{"paint"}}}, {"normal", {{"bumps"}, "normal"}}},
                         .parameters = {{"roughness", {{0.25F}}}}}}};
    scene.clips = {
        {.name = "wave", .duration = 1, .tracks = {{.node = 1, .times = {0, 1}, .values = {1, 0, 0, 1, 1, 0}}}}};
    return scene;
}

void write_crate(const TempFolder& folder, const std::string& path, const std::string& texture, float size) {
    folder.write(
        path,
        fmt::format(
            "mtllib crate.mtl\no crate\nv 0 0 0\nv {0} 0 0\nv {0} {0} 0\nv 0 {0} 0\nvt 0 0\nusemtl Wood\nf 1/1 2/1 3/1 4/1\n",
            size));
    folder.write(join_path(folder_of(path), "crate.mtl"), "newmtl Wood\nmap_Kd " + texture + '\n');
}

void Models::write(const std::string& name, const model::Scene& scene) const {
    write(name, model::write_glb(scene));
}

} // namespace smelt::test

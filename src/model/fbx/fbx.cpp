#include "model/fbx/fbx.hpp"

#include "model/fbx/import.hpp"
#include "model/space.hpp"

#include <algorithm>
#include <cmath>

namespace smelt::model {
namespace fbx {
namespace {

Axes axes_of(const PropertyTable& settings, const ImportHost& host) {
    Axes axes;
    int axis = 0;
    for (const std::string name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        axes.from[axis] = static_cast<int>(settings.integer(name, axis));
        axes.sign[axis++] = settings.integer(name + "Sign", 1) < 0 ? -1 : 1;
    }
    if (std::ranges::is_permutation(axes.from, Axes().from)) return axes;
    host.warn("the file's axes contradict each other; only its up axis is followed");
    return axes.from[1] == 2 ? z_up : Axes();
}

double metres_per_unit(const PropertyTable& settings) {
    const double centimetres = settings.number("UnitScaleFactor", 1);
    if (!std::isnormal(centimetres) || centimetres < 0) fail_at(0, "the file's unit isn't a length above zero");
    return centimetres / 100;
}

Clip empty_clip(const Take& take) {
    return {.name = take.name,
            .start = take.start / take.ticks_per_second,
            .duration = (take.stop - take.start) / take.ticks_per_second,
            .rate = take.frames_per_second};
}

Scene read_scene(ByteView file, const ImportHost& host) {
    const Document document(file);
    const Axes axes = axes_of(document.settings(), host);
    const double unit = metres_per_unit(document.settings());
    glm::dvec3 up(0);
    up[axes.from[1]] = axes.sign[1];

    Import import{document, host, Budget(file.size())};
    find_models(import);
    import.takes = read_takes(document, import.budget);
    for (const Take& take : import.takes) import.scene.clips.push_back(empty_clip(take));
    add_nodes(import);
    add_meshes(import);
    add_lod_groups(import, unit);
    add_lights_and_cameras(import, up);
    change_space(import.scene, axes, unit);
    return std::move(import.scene);
}

} // namespace
} // namespace fbx

Importer fbx_importer() {
    return {.extensions = {".fbx"},
            .asset_kinds = {"mesh", "skeleton", "animation", "material", "texture"},
            .recognizes = [](ByteView file) { return fbx::is_binary(file) || fbx::is_text(file); },
            .read = fbx::read_scene};
}

} // namespace smelt::model

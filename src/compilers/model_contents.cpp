#include "compilers/model_contents.hpp"

#include "base/serial.hpp"
#include "compilers/model_clips.hpp"
#include "compilers/model_images.hpp"
#include "compilers/model_load.hpp"
#include "model/skeleton.hpp"

#include <set>

namespace smelt::compilers {
namespace {

void list_images(const model::Scene& scene, ModelContents& contents) {
    std::set<std::string> seen;
    for (const model::Material& material : scene.materials) {
        for (const auto& [name, slot] : material.body.textures) {
            if (!seen.insert(slot.texture.name).second) continue;
            const model::Image& image = *std::ranges::find(scene.images, slot.texture.name, &model::Image::name);
            if (!image.embedded.empty()) {
                contents.parts.push_back({"texture", '/' + image.name + ".texture"});
            } else if (!image.paths.empty()) {
                std::vector<std::string> places = places_beside_model(image, "");
                std::ranges::copy_if(image.paths, std::back_inserter(places),
                                     [](const auto& path) { return path.starts_with('/'); });
                contents.image_files.push_back({std::move(places), slot.preset});
            }
        }
    }
}

} // namespace

void list_model_contents(engine::Context& context) {
    const model::Scene scene = load_model(context).scene;
    const bool only_moves = holds_only_motion(scene);
    ModelContents contents;
    if (!only_moves) contents.parts.push_back({"mesh", ".mesh"});
    if (!make_skeleton(scene, choose_joints(scene)).joints.empty()) contents.parts.push_back({"skeleton", ".skeleton"});
    for (const Cut& cut : list_cuts(scene, context.settings())) contents.parts.push_back({"animation", cut.suffix});
    if (!only_moves) {
        for (const model::Material& one : scene.materials)
            contents.parts.push_back({"material", '/' + one.name + ".material"});
        list_images(scene, contents);
    }
    context.emit(engine::NamePattern::own_name(), serialize(contents));
}

} // namespace smelt::compilers

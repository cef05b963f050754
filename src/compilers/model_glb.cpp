#include "compilers/model_glb.hpp"

#include "base/paths.hpp"
#include "compilers/model_images.hpp"
#include "compilers/model_options.hpp"
#include "compilers/texture.hpp"
#include "engine/from_root.hpp"
#include "engine/inline_run.hpp"
#include "model/gltf/gltf.hpp"
#include "model/mesh/mesh.hpp"
#include "texture/read/read.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::compilers {
namespace {

/// glTF allows only PNG and JPEG.
Bytes as_png_or_jpeg(engine::Context& context, ByteView file) {
    std::vector<Bytes> inputs{Bytes(file.begin(), file.end())};
    const auto container = texture::image_container(file);
    if (container == "png" || container == "jpeg") return std::move(inputs.front());
    static const engine::Compiler texture = texture_compiler();
    const Settings plain{{{"container", "png"}, {"format", "rgba8"}, {"mips", false}, {"alpha_weighted", false}}};
    const engine::Action action{texture.type, complete_settings(texture.options, plain)};
    const auto supply = [&](const engine::Request& request) { return context.request(request); };
    return std::move(run_inline({&texture, 1}, {}, action, std::move(inputs), "image", supply).products.front().bytes);
}

void embed_image(engine::Context& context, model::Image& image) {
    const FoundImage found = find_image(context, image, image.embedded, "");
    const auto bytes = found.asset ? context.read(engine::from_root(found.asset->source)) : found.bytes;
    try {
        if (bytes) image.embedded = as_png_or_jpeg(context, *bytes);
    } catch (const Error& error) {
        throw Error(fmt::format("image '{}': {}", image.name, error.what()));
    }
    image.paths.clear(); // Paths from the artist's machine mean nothing to a game.
}

/// A GLB that names a file which isn't there is no valid GLB.
void drop_empty_images(model::Scene& scene) {
    std::erase_if(scene.images, [](const model::Image& image) { return image.embedded.empty(); });
    for (model::Material& material : scene.materials) {
        std::erase_if(material.body.textures, [&](const auto& slot) {
            return std::ranges::count(scene.images, slot.second.texture.name, &model::Image::name) == 0;
        });
    }
}

} // namespace

Bytes compile_glb(engine::Context& context, model::Scene scene) {
    const Settings& settings = context.settings();
    if (!wants_part(settings, "animation")) scene.clips.clear();
    if (!wants_part(settings, "texture")) scene.images.clear();
    for (model::Image& image : scene.images) embed_image(context, image);
    drop_empty_images(scene);
    prepare_meshes(scene, settings);
    return write_glb(scene);
}

} // namespace smelt::compilers

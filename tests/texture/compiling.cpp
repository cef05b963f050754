#include "compiling.hpp"

#include "base/text.hpp"
#include "compilers/texture.hpp"
#include "support/mesa.hpp"
#include "texture/codec/half.hpp"

#include <cmath>
#include <cstring>

namespace smelt::test {

const engine::Compiler& compiler() {
    static const engine::Compiler instance = compilers::texture_compiler();
    return instance;
}

Settings settings_from(std::string_view text) {
    Settings settings = complete_settings(compiler().options);
    for (const auto assignment : split(text, ' ')) {
        if (assignment.empty()) continue;
        const std::string key(assignment.substr(0, assignment.find('=')));
        Value& value = settings.values.at(key);
        value = find_option(compiler().options, key)->parse(assignment.substr(key.size() + 1));
    }
    return settings;
}

texture::Layout Product::layout() const {
    return texture::read_texture(file).layout;
}

texture::Metadata Product::metadata() const {
    return texture::read_metadata(file).value();
}

Bytes Product::blocks(int level, int slice) const {
    const auto contents = texture::read_texture(file);
    return {contents.image(level, slice).begin(), contents.image(level, slice).end()};
}

Image Product::decoded(int level, int slice) const {
    const auto [width, height] = mip_extent(layout().extent, level);
    const Bytes pixels = mesa_decode(blocks(level, slice), layout().format, width, height);
    return crop(PixelView{pixels.data(), width, height, info(layout().format).depth}, 0, 0, {width, height});
}

Pixels Product::pixels(int level, int slice) const {
    return pixels_of(decoded(level, slice).view());
}

std::vector<float> Product::values(int level, int slice) const {
    return values_of(decoded(level, slice).view());
}

Product compile(const Bytes& source, std::string_view settings, const Neighbours& neighbours,
                engine::BatchMemory* batch) {
    const auto supply = [&](const engine::Request& request) {
        return neighbours.contains(request.name) ? std::optional(neighbours.at(request.name)) : std::nullopt;
    };
    auto outcome =
        engine::Context::run(compiler().compile, {"texture", settings_from(settings)}, {source}, supply, {batch});
    return {std::move(outcome.blobs.begin()->second), std::move(outcome.result)};
}

Product compile(const Image& image, std::string_view settings, const Neighbours& neighbours) {
    return compile(write_png(image), settings, neighbours);
}

Product compile_plainly(const Image& image, std::string_view settings, const Neighbours& neighbours) {
    return compile(image, "format=rgba8 colorspace=linear alpha_weighted=false " + std::string(settings), neighbours);
}

std::string error_compiling(const Image& image, std::string_view settings, const Neighbours& neighbours) {
    return error_of([&] { compile(image, settings, neighbours); });
}

Bytes float_file(Extent extent, const std::function<float(int, int)>& value_at) {
    texture::TextureWriter writer({.format = Format::Rgba16f, .extent = extent}, {});
    for (int i = 0; i < extent.width * extent.height; ++i) {
        const float value = value_at(i % extent.width, i / extent.width);
        const std::uint16_t half = std::isnan(value) ? 0x7e00 : texture::to_half(value) + (std::isinf(value) ? 1 : 0);
        const std::array texel{half, half, half, texture::to_half(1)};
        std::memcpy(&writer.image(0, 0)[i * sizeof texel], texel.data(), sizeof texel);
    }
    return std::move(writer).finish({});
}

} // namespace smelt::test

// write_samples FOLDER: writes textures for other people's readers, each beside what they should find in it.
//   NAME.dds, NAME.png   NAME.EXTENSION.rgba has the first image's 8-bit pixels, by Mesa
//   NAME.vtf             NAME.vtf.rgba has every image's, by level from the top and then by slice
//   NAME.ktx2            NAME.ktx2.levels has each level's bytes, from the top down
// samples.json lists them all.

#include "base/byte_io.hpp"
#include "support/mesa.hpp"
#include "texture/codec/encode.hpp"
#include "texture/container/container.hpp"
#include "texture/container/vtf_formats.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <random>

namespace {

using namespace smelt;
using namespace smelt::texture;

class Samples {
public:
    explicit Samples(std::filesystem::path folder) : folder_(std::move(folder)) {
        std::filesystem::create_directories(folder_);
    }

    void add(std::string_view variant, const Layout& layout, const ContainerOptions& options) {
        const FormatInfo& format = info(layout.format);
        const auto [width, height] = layout.extent;
        const std::string name = fmt::format("{}.{}.{}", format.name, variant, name_of(options.container));

        TextureWriter writer(layout, options);
        Bytes levels;
        for (int i = 0; i < layout.levels * layout.slices(); ++i) {
            const std::span image = writer.image(i / layout.slices(), i % layout.slices());
            std::ranges::generate(image, std::ref(random_));
            if (options.container == Container::Vtf) encode_again(image, layout, i / layout.slices());
            append(levels, image);
        }
        if (options.container == Container::Ktx2) {
            save(name + ".levels", levels);
        } else if (options.container == Container::Vtf) {
            save(name + ".rgba", every_image(writer, layout));
        } else {
            const Bytes pixels = test::mesa_decode(writer.image(0, 0), layout.format, width, height);
            save(name + ".rgba", convert_depth({pixels.data(), width, height, format.depth}, Depth::U8).bytes());
        }
        save(name, std::move(writer).finish({.wrap_y = Wrap::Clamp, .anisotropy = 8, .average_color = {1, 2, 3, 4}}));
        list_.push_back({{"file", name},
                         {"format", format.name},
                         {"width", width},
                         {"height", height},
                         {"levels", layout.levels},
                         {"layers", layout.layers},
                         {"cube", layout.cube},
                         {"srgb", layout.colorspace == Colorspace::Srgb},
                         {"premultiplied", layout.alpha == AlphaMode::Premultiplied},
                         {"zstd", options.zstd_level != 0}});
    }

    void finish() const { save("samples.json", as_bytes(list_.dump())); }

private:
    /// vtf-js misreads DXT1's black, which random blocks use and our encoder doesn't.
    static void encode_again(std::span<std::uint8_t> image, const Layout& layout, int level) {
        const auto [width, height] = mip_extent(layout.extent, level);
        const Bytes pixels = test::mesa_decode(image, layout.format, width, height);
        encode({pixels.data(), width, height}, layout.format, {}, image);
    }

    static Bytes every_image(TextureWriter& writer, const Layout& layout) {
        Bytes pixels;
        for (int i = 0; i < layout.levels * layout.slices(); ++i) {
            const int level = i / layout.slices();
            const auto [width, height] = mip_extent(layout.extent, level);
            append(pixels, test::mesa_decode(writer.image(level, i % layout.slices()), layout.format, width, height));
        }
        return pixels;
    }

    void save(const std::string& name, ByteView bytes) const {
        std::ofstream(folder_ / name, std::ios::binary) << as_text(bytes);
    }

    std::filesystem::path folder_;
    std::mt19937 random_{1};
    nlohmann::json list_;
};

Layout odd_size(Format format, int levels = 6) {
    return {.format = format, .extent = {37, 13}, .levels = levels};
}

void add_ktx2(Samples& samples) {
    for (const FormatInfo& format : all_formats()) {
        samples.add("linear", odd_size(format.format), {Container::Ktx2});
        const Colorspace usual = format.has_srgb ? Colorspace::Srgb : Colorspace::Linear;
        const AlphaMode alpha = format.channels == 4 ? AlphaMode::Premultiplied : AlphaMode::Opaque;
        samples.add("cubes", {format.format, usual, alpha, {7, 7}, 3, 2, true}, {Container::Ktx2});
    }
    for (const Format format : {Format::Bc7, Format::Astc6x5, Format::L8}) {
        samples.add("zstd", {.format = format, .extent = {37, 13}, .levels = 6, .layers = 3},
                    {.container = Container::Ktx2, .zstd_level = 5});
    }
}

/// Each format behind every header with which Pillow 9.4 knows it, except signed BC5, which it decodes wrongly.
void add_dds(Samples& samples) {
    using enum Format;
    for (const Format format : {Bc1, Bc1a, Bc2, Bc3, Bc4, Bc5, Rgba8, Bgra8, L8, La8}) {
        samples.add("legacy", odd_size(format), {.legacy_header = true});
    }
    for (const Format format : {Bc5, Bc6h, Bc7, Rgba8}) samples.add("dx10", odd_size(format), {});
    for (const Format format : {Bc7, Rgba8}) {
        samples.add("cubes", {format, Colorspace::Srgb, AlphaMode::Straight, {12, 12}, 3, 2, true}, {});
    }
}

/// vtf-js rounds the sizes of mips up, so these are powers of two. The variant starts with the minor version.
void add_vtf(Samples& samples) {
    const auto add = [&](const std::string& what, const Layout& layout, const VtfOptions& options) {
        samples.add(fmt::format("{}-{}", options.version, what), layout, {.container = Container::Vtf, .vtf = options});
    };
    for (const char* name : {"dxt1", "dxt1_one_bit_alpha", "dxt3", "dxt5", "rgba8888", "bgra8888", "abgr8888", "rgb888",
                             "bgr888", "i8", "ia88"}) {
        add(name, {.format = find_vtf_format(name)->format, .extent = {64, 8}, .levels = 7}, {.format = name});
    }
    const Layout frames{.format = Format::Bc3, .extent = {16, 32}, .levels = 6, .layers = 3};
    for (int version = 1; version <= 6; ++version) {
        add("frames", frames, {.version = version});
        add("bare", {.extent = {5, 3}}, {.version = version, .thumbnail = false});
        add("cubes", {.extent = {8, 8}, .levels = 4, .layers = 2, .cube = true}, {.version = version});
    }
    add("deflate", frames, {.version = 6, .compression = Compression::Zlib, .compression_level = 6});
    add("zstd", frames, {.version = 6, .compression = Compression::Zstd, .compression_level = 6});
}

} // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw Error("usage: write_samples FOLDER");
    Samples samples(argv[1]);
    add_ktx2(samples);
    add_dds(samples);
    add_vtf(samples);
    for (const Format format : {Format::L8, Format::La8, Format::Rgba8}) {
        samples.add("plain", odd_size(format, 1), {Container::Png});
    }
    samples.finish();
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}

#pragma once

#include "base/bytes.hpp"
#include "texture/codec/format.hpp"
#include "texture/levels.hpp"

namespace smelt::texture {

/// What a texture's fourth channel means.
enum class AlphaMode {
    /// The file doesn't say.
    Unknown,
    Straight,
    Premultiplied,
    /// It is 1 everywhere.
    Opaque,
    /// It is data like the other three.
    Data,
};

/// The most layers that GPUs accept.
constexpr int max_layers = 2048;

/// All that a container's header says about a texture.
struct Layout {
    Format format = Format::Rgba8;
    /// How the GPU samples it: sRGB only for formats that have such a variant.
    Colorspace colorspace = Colorspace::Linear;
    AlphaMode alpha = AlphaMode::Straight;
    Extent extent;
    int levels = 1;
    /// Zero for a texture that is no array; an array may have one layer.
    int layers = 0;
    /// Six square faces to a layer, in the order +X, -X, +Y, -Y, +Z, -Z.
    bool cube = false;

    /// The 2D images of one level: each layer's faces in turn.
    int slices() const { return std::max(layers, 1) * (cube ? 6 : 1); }

    /// Of one slice.
    std::size_t level_size(int level) const {
        const Extent mip = mip_extent(extent, level);
        return encoded_size(format, mip.width, mip.height);
    }

    /// Of every level of every slice.
    std::size_t total_size() const {
        std::size_t size = 0;
        for (int level = 0; level < levels; ++level) size += level_size(level) * slices();
        return size;
    }

    bool operator==(const Layout&) const = default;
};

/// The shape that a file claims, in the default format. No levels count as one. Throws Error if it can't be a
/// texture's.
Layout checked_shape(std::uint32_t width, std::uint32_t height, std::uint32_t levels, std::uint32_t layers, bool cube);

[[noreturn]] void refuse_volume();

/// Where something lies in a file.
struct Slot {
    std::size_t offset = 0;
    std::size_t size = 0;
};

/// A container file that lacks only its texels and metadata, so that encoders write in place.
struct BlankFile {
    Bytes bytes;
    /// By level from the top down, then by slice, whatever their order in the file.
    std::vector<Slot> slots;
    std::size_t metadata_offset = 0;
};

} // namespace smelt::texture

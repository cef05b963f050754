#pragma once

// What a Photoshop file says about its composite, the flattened image that follows the layers.

#include "texture/read/pixel_rows.hpp"

#include <optional>

namespace smelt::texture {

struct PsdHeader {
    enum class Mode { Bitmap = 0, Grey = 1, Indexed = 2, Rgb = 3, Cmyk = 4, Duotone = 8 };

    static constexpr std::size_t size = 26;

    /// A PSB, in which some sizes have twice the bytes.
    bool large = false;
    int channels = 0;
    Extent extent;
    int bits = 0;
    Mode mode = Mode::Rgb;

    int color_channels() const { return mode == Mode::Cmyk ? 4 : mode == Mode::Rgb ? 3 : 1; }
    Depth depth() const { return bits == 32 ? Depth::F32 : bits == 16 ? Depth::U16 : Depth::U8; }
    std::size_t row_bytes() const { return (extent.width * bits + 7) / 8; }
};

/// Throws Error if it is broken, or has a colour mode that Smelt doesn't read.
PsdHeader read_psd_header(ByteView start);

struct PsdFile {
    PsdHeader header;
    /// For the modes Bitmap and Indexed.
    Palette palette;
    /// The channel that holds the layers' transparency. Photoshop then blends the colours over white.
    std::optional<int> transparency;
    /// The first channel that the artist added, such as "Alpha 1", other than a spot colour.
    std::optional<int> saved_alpha;
    bool run_length_coded = false;
    /// By channel, then from the top.
    std::vector<ByteView> rows;
};

/// Throws Error if the file is broken or truncated, or was saved without its composite.
PsdFile parse_psd(ByteView file);

} // namespace smelt::texture

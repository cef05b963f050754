#pragma once

// Uncompressed texels that other tools write and that no `Format` matches.

#include "texture/container/container.hpp"

namespace smelt::texture {

/// A little-endian texel with a run of bits for each channel.
struct ForeignTexel {
    /// Signed integers stand for -1 to 1, which becomes 0 to 1. Floats have 32, 16, 11 or 10 bits.
    /// `Repeated` is unsigned, but five or six bits become eight by repeating their highest, not by rounding.
    enum class Number { Unsigned, Signed, Float, Repeated };

    struct Field {
        int offset = 0;
        /// Zero for a channel that isn't there.
        int bits = 0;
    };

    int bytes = 0;
    /// Red, green, blue and alpha.
    std::array<Field, 4> fields{};
    Number number = Number::Unsigned;

    /// The first `count` of R, G, B and A, in that order and equally wide.
    static constexpr ForeignTexel channels(int count, int bits, Number number = Number::Unsigned) {
        ForeignTexel texel{.bytes = count * bits / 8, .number = number};
        for (int c = 0; c < count; ++c) texel.fields[c] = {c * bits, bits};
        return texel;
    }

    static constexpr ForeignTexel masked(int bytes, std::array<std::uint32_t, 4> masks,
                                         Number number = Number::Unsigned) {
        ForeignTexel texel{.bytes = bytes, .number = number};
        for (int c = 0; c < 4; ++c) {
            if (masks[c]) texel.fields[c] = {std::countr_zero(masks[c]), std::popcount(masks[c])};
        }
        return texel;
    }

    /// The smallest that keeps the channels and their precision, except that floats become halves.
    Format nearest_format() const;
};

/// What a header says: the layout that `read_texture` gives, and how the file's texels differ from it, if they do.
struct StoredLayout {
    Layout layout;
    std::optional<ForeignTexel> foreign;

    /// Foreign texels decide the format, and whether it is opaque.
    void set_foreign(const ForeignTexel& texel);

    /// Of one slice in the file.
    std::size_t stored_size(int level) const;
};

/// Replaces the images, which hold such texels, with the same in the layout's format.
void convert_images(TextureFile& texture, const ForeignTexel& texel);

/// The other way, for unsigned integers and 32-bit floats. Bits that hold no channel are set.
Bytes to_foreign(PixelView pixels, const ForeignTexel& texel);

/// Replaces each image with what `rewrite` makes of it, in new storage.
void rewrite_images(TextureFile& texture,
                    const std::function<void(ByteView in, Extent extent, std::span<std::uint8_t> out)>& rewrite);

} // namespace smelt::texture

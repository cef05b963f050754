#pragma once

#include "texture/chain.hpp"
#include "texture/codec/encode.hpp"

namespace smelt::texture {

/// Encodes a chain, which must outlive it, into a file.
class ChainEncoder {
public:
    ChainEncoder(const Chain& chain, const EncodeOptions& options) : chain_(chain), options_(options) {}

    /// The PSNR of the top level in a format, over those of its first `channels` that the format has.
    /// The last trial's blocks aren't encoded again.
    double try_top_level(Format format, int channels);

    /// Levels that are still the original's are copied, if it has the layout's format. A PNG holds the top level's
    /// slices one above the other.
    Bytes write(const Layout& layout, const ContainerOptions& container, const Metadata& metadata) const;

private:
    void fill(Format format, int level, int slice, std::span<std::uint8_t> out) const;

    const Chain& chain_;
    EncodeOptions options_;
    std::optional<Format> tried_;
    std::vector<Bytes> tried_slices_;
};

/// One image as a PNG of its depth, or of 16 bits for floats.
Bytes write_png(PixelView pixels);

} // namespace smelt::texture

#pragma once

#include "texture/channels.hpp"
#include "texture/source.hpp"

namespace smelt::texture {

/// What the setting `format` asks for.
struct FormatWish {
    enum class Kind {
        /// The first of `formats` that holds the channels in use, or else the last.
        Listed,
        /// A DDS or KTX2 source's own if the platform has it, else the nearest that it has. Images stay uncompressed.
        Keep,
        /// The smallest that the platform has and that reaches `min_psnr`.
        Smallest,
    };

    Kind kind = Kind::Listed;
    std::vector<Format> formats{Format::Bc7};
    /// The compressed formats that the platform has. With nothing, any may be kept, and BC is made.
    std::optional<Family> family;
    double min_psnr = 40;
};

/// What a texture needs of its format.
struct FormatNeeds {
    ChannelUse use;
    Depth depth = Depth::U8;
    /// It must be sampled through sRGB.
    bool srgb = false;
    /// The source's, if that is a DDS or KTX2 file.
    std::optional<Format> stored;
    /// Settings have put other things in the source's channels, which its format may not hold.
    bool rearranged = false;
    /// It is a normal map.
    bool directions = false;
};

/// The formats to try, the smallest first; several only for `Smallest`, whose last loses nothing.
/// Throws Error if the wish names one that the container can't hold.
std::vector<Format> candidate_formats(const FormatWish& wish, const FormatNeeds& needs,
                                      const ContainerOptions& options);

/// What a texel takes.
double bits_per_texel(Format format);

} // namespace smelt::texture

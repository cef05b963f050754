#pragma once

#include "texture/arrange.hpp"
#include "texture/chain.hpp"
#include "texture/codec/encode.hpp"
#include "texture/format_choice.hpp"

namespace smelt::texture {

/// How a file becomes a texture: it is read, arranged, made into a chain, and encoded into a container.
struct Recipe {
    /// Nothing for what the source says. Values are converted only from linear light to sRGB; otherwise this decides
    /// how they are filtered and how the file is marked.
    std::optional<Colorspace> colorspace = Colorspace::Srgb;
    Arrangement arrangement;
    /// Whatever in it follows from the source and the format is worked out in building.
    Processing processing;
    FormatWish format;
    EncodeOptions encoding;
    ContainerOptions container;
    /// The sampler hints that filtering doesn't share.
    bool nearest = false;
    int anisotropy = 0;
    std::array<int, 3> top_mips{};
    /// Whether to look if the arranged image holds unit vectors.
    bool check_normals = false;
};

/// A format that was tried on the top level.
struct Trial {
    Format format;
    double psnr = 0;
};

struct BuiltTexture {
    Bytes file;
    /// For `FormatWish::Kind::Smallest`. The last was taken.
    std::vector<Trial> trials;
    /// `check_normals` found none.
    bool lacks_normals = false;
    /// A signed source was to be kept, on a platform that has no signed format.
    bool lost_sign = false;
    /// Which stages came from `SharedWork`.
    bool shared_decoding = false;
    bool shared_chain = false;
};

/// What building one source leaves for the next platform's build of it, with the same other files.
struct SharedWork {
    std::optional<Source> source;

    struct LastChain {
        Arrangement arrangement;
        Processing processing;
        Chain chain;
    };
    std::optional<LastChain> last;
};

/// The bytes depend on neither the CPU, the thread count nor `shared`. Without that, each stage's memory is freed as
/// soon as the next is done with it. Throws Error for a bad file or an impossible recipe.
BuiltTexture build_texture(Bytes file, const Recipe& recipe, const Files& files = {}, SharedWork* shared = nullptr);

/// The same for images that are decoded already.
BuiltTexture build_texture(Source source, const Recipe& recipe);

} // namespace smelt::texture

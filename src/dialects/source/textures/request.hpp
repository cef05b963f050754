#pragma once

#include "dialects/source/textures/vtex.hpp"
#include "engine/context.hpp"

namespace smelt::source {

/// What an image's name, vtex's settings and the options ask of either compiler. Each beats those before it.
struct TextureRequest {
    /// The source's file name, less its extension and any frame number.
    std::string stem;
    std::string extension;
    /// Its `flags`, `srgb`, `bump_scale`, `dudv` and `animation` are the final ones.
    VtexSettings vtex;
    /// The minor version.
    int version = 4;
    /// Only its name says that it is a normal map.
    bool guessed_normal = false;

    bool has(std::uint32_t flags) const { return vtex.flags & flags; }

    /// Beside the source.
    std::string frame_file(int number) const;

    /// The name of the `VtfFormat` that vtex's settings call for; empty if they leave it to the usual choice.
    std::string_view format_by_vtex(bool has_alpha) const;
};

/// Reads vtex's settings, and passes on their warnings. Throws Error if they or the options are bad.
TextureRequest read_request(engine::Context& context);

} // namespace smelt::source

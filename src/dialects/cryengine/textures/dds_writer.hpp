#pragma once

#include "dialects/cryengine/textures/encoding.hpp"

namespace smelt::cryengine {

struct DdsFile {
    /// What follows ".dds" in its name.
    std::string suffix;
    Bytes bytes;
};

/// The main file, then any others. `flags` are those of `dds_flag` that don't follow from the images. With
/// `dds_flag::split`, a texture that has levels beyond the persistent ones is split.
std::vector<DdsFile> write_extended_dds(const Encoded& color, const std::optional<Encoded>& attached_alpha,
                                        std::uint32_t flags);

} // namespace smelt::cryengine

#pragma once

#include "texture/codec/etc/kernels.hpp"

#include <functional>
#include <vector>

namespace smelt::texture {

/// One attempt at encoding blocks. Its result replaces that of earlier passes where it has less error.
struct EtcPass {
    std::function<void(const Batch&, Encoded&)> run;
    /// Blocks with this error or less skip the pass.
    float good_enough;
    /// Whether it is only for blocks with some red, green or blue near 0 or 255.
    bool needs_extremes = false;
};

// Each quality's passes begin with those of the one below, so no block can come out worse.

std::vector<EtcPass> etc_colour_passes(const EncodeOptions& options);
std::vector<EtcPass> eac_passes(EacKind kind, const EncodeOptions& options);

} // namespace smelt::texture

#pragma once

#include "audio/read/source.hpp"

namespace smelt::audio {

/// Passes on a source mixed to `layout` and resampled to `rate`. Throws Error.
void render(const Source& source, const Layout& layout, int rate, const Sink& sink);

} // namespace smelt::audio

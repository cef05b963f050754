#pragma once

namespace smelt::texture {

/// What lies beyond an edge, for filtering here and for sampling in the game.
enum class Wrap { Repeat, Clamp, Mirror, Border };

} // namespace smelt::texture

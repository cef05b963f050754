#pragma once

#include <array>
#include <string>

namespace smelt::test {

/// The pixel that Mesa draws with these two shaders, GLSL or ESSL, from a triangle whose positions are attribute 0.
/// Found by name, the uniform `tint` is (1, 0.5, 1, 1), and `albedo` a texture of (200, 100, 50, 255).
/// Throws if the program doesn't link or lacks either.
std::array<int, 4> draw_with_mesa(const std::string& vertex, const std::string& fragment,
                                  const std::string& tint = "tint");

} // namespace smelt::test

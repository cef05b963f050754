#pragma once

#include "base/bytes.hpp"

#include <array>
#include <optional>
#include <string>

namespace smelt::shader {

enum class Stage { Vertex, Fragment, Compute, Geometry, TessControl, TessEvaluation };
enum class Language { Glsl, Hlsl };
enum class Target { Spirv, Glsl, Essl, Hlsl, Msl };
enum class Environment { Vulkan10, Vulkan11, Vulkan12, Vulkan13, OpenGl };
enum class Optimization { None, Size, Speed };

/// In the order of `Stage`, and the same as the stages' file extensions.
constexpr std::array<std::string_view, 6> stage_names{"vert", "frag", "comp", "geom", "tesc", "tese"};

constexpr bool is_gl_source(Target target) {
    return target == Target::Glsl || target == Target::Essl;
}

struct Define {
    std::string name;
    std::string value;
};

/// How to build one shader.
struct Recipe {
    Stage stage = Stage::Vertex;
    Language language = Language::Glsl;
    std::string entry = "main";
    std::vector<Define> defines;
    Target target = Target::Spirv;
    /// As the target's language counts: 330, 5.1. Zero chooses one that suits the source.
    double target_version = 0;
    Environment environment = Environment::Vulkan10;
    Optimization optimization = Optimization::Speed;
    bool debug_info = false;
    /// The descriptor set of resources that name none.
    unsigned default_set = 0;
};

/// Where included files come from. A path starts at the shader's folder or, after "//", at some fixed root.
/// Both functions are called only on the thread that started the build, in an order that no timing affects.
struct Files {
    /// Nothing if there is no such file. The bytes must outlive the build.
    std::function<std::optional<ByteView>(const std::string& path)> read;
    /// Where else to look. Called only if a file isn't beside the one that includes it, or is named in <>.
    std::function<std::vector<std::string>()> folders;
};

using Words = std::vector<std::uint32_t>;

} // namespace smelt::shader

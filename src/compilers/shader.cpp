#include "compilers/shader.hpp"
#include <nlohmann/json.hpp>
namespace smelt::compilers {
engine::Compiler shader_compiler() { return {.type = "shader"}; }
std::optional<nlohmann::ordered_json> describe_shader(ByteView) { return {}; }
}

#include "compilers/sound.hpp"
#include <nlohmann/json.hpp>
namespace smelt::compilers {
engine::Compiler sound_compiler() { return {.type = "sound"}; }
std::optional<nlohmann::ordered_json> describe_sound(ByteView) { return {}; }
}

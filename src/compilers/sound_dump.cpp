#include "audio/read/source.hpp"
#include "compilers/sound.hpp"

#include <nlohmann/json.hpp>

namespace smelt::compilers {

std::optional<nlohmann::ordered_json> describe_sound(ByteView file) {
    if (!audio::identify(file)) return std::nullopt;
    const audio::Source source = audio::open_source(file);
    const audio::Sound& sound = source.sound;
    audio::decode(source, [](std::span<float>) {}); // Only this shows that the frames are all there.

    nlohmann::ordered_json json{{"kind", "sound"}, {"container", to_string(source.kind)}, {"format", source.format}};
    if (source.bits > 0) json["bit_depth"] = source.bits;
    json["rate"] = sound.rate;
    json["channels"] = sound.channels();
    json["speakers"] = to_string(sound.layout);
    json["frames"] = sound.frames;
    json["seconds"] = std::round(sound.seconds() * 1e6) / 1e6;
    json["loop"] = nullptr;
    if (sound.loop) json["loop"] = {{"start", sound.loop->start}, {"end", sound.loop->end}};
    if (!source.loop_warnings.empty()) json["warnings"] = source.loop_warnings;
    return json;
}

} // namespace smelt::compilers

#include "options.hpp"

#include <glm/trigonometric.hpp>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace game {
namespace {

constexpr const char* usage = R"(usage: smelt-game DATA... [OPTIONS]

DATA is a pack, a folder of packs such as packs/pc, or a folder of products such as game/pc.

  --show NAME         one mesh, skeleton, clip, texture or material, instead of the demo's yard or every mesh;
                      repeat it for several meshes
  --clip NAME         a clip to play; give two to blend them
  --blend SHARE       of the second clip, from 0 to 1
  --time SECONDS      stop the clock there
  --yaw, --pitch DEGREES, --zoom FACTOR
                      where the camera is; dragging and the wheel move it too
  --skip-mips N       leave out the top levels of textures
  --width N, --height N
  --screenshot FILE   write a BMP instead of opening a window
  --agent FILE        reload what `smelt watch` rebuilds; FILE is .smelt/agent.json
  --port N --token T  the same through a tunnel
  --fetch             get products from the agent, not from DATA
  --platform NAME     whose products the agent reports)";

} // namespace

Options read_options(std::span<char*> words) {
    Options options;
    Direction& direction = options.direction;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const std::string word = words[i];
        const auto text = [&]() -> std::string {
            return ++i < words.size() ? words[i] : throw std::runtime_error(usage);
        };
        const auto number = [&](float least, float most) {
            const std::string digits = text();
            char* end = nullptr;
            const float value = std::strtof(digits.c_str(), &end);
            if (!digits.empty() && *end == 0 && value >= least && value <= most) return value;
            throw std::runtime_error(std::string(word).append(" can't be ").append(digits));
        };
        // clang-format off
        if (word == "--show") direction.shown.push_back(text());
        else if (word == "--clip") direction.clips.push_back(text());
        else if (word == "--blend") direction.blend = number(0, 1);
        else if (word == "--time") direction.time = number(0, 1e9F), options.is_paused = true;
        else if (word == "--yaw") direction.yaw = glm::radians(number(-360, 360));
        else if (word == "--pitch") direction.pitch = glm::radians(number(-89, 89));
        else if (word == "--zoom") direction.zoom = number(0.01F, 100);
        else if (word == "--skip-mips") options.mips.skip = static_cast<std::uint32_t>(number(0, 16));
        else if (word == "--width") options.width = static_cast<int>(number(1, 8192));
        else if (word == "--height") options.height = static_cast<int>(number(1, 8192));
        else if (word == "--screenshot") options.screenshot = text();
        else if (word == "--agent") options.agent_file = text();
        else if (word == "--port") options.port = static_cast<std::uint16_t>(number(1, 65535));
        else if (word == "--token") options.token = text();
        else if (word == "--platform") options.platform = text();
        else if (word == "--fetch") options.fetches = true;
        else if (word.starts_with('-')) throw std::runtime_error(usage);
        else options.data.push_back(word);
        // clang-format on
    }
    const auto is_mesh = [](const std::string& name) { return name.ends_with(".mesh"); };
    if (direction.shown.size() > 1 && !std::ranges::all_of(direction.shown, is_mesh)) throw std::runtime_error(usage);
    if ((options.data.empty() && !options.fetches) || direction.clips.size() > 2) throw std::runtime_error(usage);
    return options;
}

} // namespace game

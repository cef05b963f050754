// A lit yard with a skinned robot, or another project's products. Run it with no arguments for its usage.

#include "options.hpp"

#include <SDL.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <set>

namespace game {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

void expect_ok(SmeltStatus status, const std::string& subject) {
    if (status.code != SMELT_OK) throw std::runtime_error(subject + ": " + status.message);
}

/// Patches go over packs. A folder with neither has loose products.
void mount(smelt::rt::Store& store, const std::string& path) {
    if (!std::filesystem::is_directory(path)) return expect_ok(store.mount_pack(path.c_str()), path);
    std::vector<std::string> packs;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path)) {
        const std::string file = entry.path().string();
        if (file.ends_with(".pack") || file.ends_with(".dxp.bin")) packs.push_back(file);
    }
    std::ranges::sort(packs, {},
                      [](const std::string& pack) { return std::pair(pack.ends_with(".patch.pack"), pack); });
    for (const std::string& pack : packs) mount(store, pack);
    if (packs.empty()) expect_ok(store.mount_folder(path.c_str()), path);
}

/// Nothing for the demo's project, which has a scene of its own.
std::vector<std::string> list_meshes(const smelt::rt::Store& store, std::span<const std::string> data) {
    using Names = std::set<std::string>;
    Names names;
    const auto add = [](void* list, const SmeltEntry* entry) { static_cast<Names*>(list)->emplace(entry->name); };
    expect_ok(smelt_list(store.get(), add, &names), "the packs");
    for (const std::string& path : data) {
        if (!std::filesystem::is_directory(path)) continue;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(path))
            names.insert(entry.path().lexically_relative(path).generic_string());
    }
    if (names.contains("yard.mesh") || names.contains("robot.mesh")) return {};
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(".mesh"); });
    return {names.begin(), names.end()};
}

Owned<SmeltLive> follow_agent(const smelt::rt::Store& store, const Options& options) {
    const auto or_null = [](const std::string& text) { return text.empty() ? nullptr : text.c_str(); };
    const SmeltLiveOptions wanted{or_null(options.agent_file), options.port, or_null(options.token),
                                  or_null(options.platform), options.fetches};
    SmeltLive* live = nullptr;
    if (options.has_agent()) expect_ok(smelt_live_create(&live, store.get(), &wanted), "the agent");
    return {live, smelt_live_destroy};
}

class Window {
public:
    explicit Window(const Options& options) {
        if (!options.screenshot.empty()) SDL_SetHint(SDL_HINT_VIDEODRIVER, "offscreen");
        if (SDL_Init(SDL_INIT_VIDEO) == 0) {
            SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
            SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
            SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
            window_.reset(SDL_CreateWindow("Smelt", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, options.width,
                                           options.height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE));
        }
        if (window_) context_.reset(SDL_GL_CreateContext(window_.get()));
        if (!context_ || !gl::load_functions())
            throw std::runtime_error(std::string("no OpenGL 3.3: ") + SDL_GetError());
        SDL_GL_SetSwapInterval(1);
    }

    void measure(int& width, int& height) const { SDL_GL_GetDrawableSize(window_.get(), &width, &height); }

    void present(int width, int height) const {
        gl::BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        gl::BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        SDL_GL_SwapWindow(window_.get());
    }

private:
    Owned<SDL_Window> window_{nullptr, SDL_DestroyWindow};
    Owned<void> context_{nullptr, SDL_GL_DeleteContext};
};

void save_picture(const Options& options) {
    const Owned<SDL_Surface> surface(
        SDL_CreateRGBSurfaceWithFormat(0, options.width, options.height, 24, SDL_PIXELFORMAT_RGB24), SDL_FreeSurface);
    if (!surface) throw std::runtime_error(SDL_GetError());
    for (int y = 0; y < options.height; ++y) {
        void* row = static_cast<char*>(surface->pixels) + static_cast<std::ptrdiff_t>(y) * surface->pitch;
        gl::ReadPixels(0, options.height - 1 - y, options.width, 1, GL_RGB, GL_UNSIGNED_BYTE, row);
    }
    // Whoever is watching the file never sees half of it.
    const std::string unfinished = options.screenshot + '~';
    if (SDL_SaveBMP(surface.get(), unfinished.c_str()) != 0) throw std::runtime_error(SDL_GetError());
    std::filesystem::rename(unfinished, options.screenshot);
}

/// Returns whether to go on.
bool handle_input(Options& options) {
    Direction& direction = options.direction;
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
        if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return false;
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_SPACE) options.is_paused = !options.is_paused;
        if (event.type == SDL_MOUSEWHEEL) direction.zoom *= event.wheel.y > 0 ? 0.9F : 1 / 0.9F;
        if (event.type == SDL_MOUSEMOTION && event.motion.state != 0) {
            direction.yaw -= static_cast<float>(event.motion.xrel) / 200;
            direction.pitch = std::clamp(direction.pitch + static_cast<float>(event.motion.yrel) / 200, -1.5F, 1.5F);
        }
    }
    return true;
}

/// Returns the products that were swapped.
std::vector<std::string> reload_changes(SmeltLive* live, Library& library) {
    std::vector<std::string> swapped;
    while (const char* name = live ? smelt_live_poll(live) : nullptr) {
        if (library.reload(name)) swapped.emplace_back(name);
    }
    return swapped;
}

int run(Options options) {
    smelt::rt::Store store;
    for (const std::string& path : options.data) mount(store, path);
    if (options.direction.shown.empty()) options.direction.shown = list_meshes(store, options.data);
    const Owned<SmeltLive> live = follow_agent(store, options);
    const Window window(options);
    Library library(store, options.mips, [&](const std::string& name) {
        if (live) smelt_live_request(live.get(), name.c_str());
    });
    Renderer renderer(library);

    const bool has_window = options.screenshot.empty();
    bool is_first = true;
    for (std::uint64_t before = SDL_GetTicks64(); handle_input(options); is_first = false) {
        const std::vector<std::string> swapped = reload_changes(live.get(), library);
        if (!has_window && !is_first && swapped.empty()) {
            SDL_Delay(5);
            continue;
        }
        const auto passed = static_cast<double>(SDL_GetTicks64() - before) / 1000;
        before = SDL_GetTicks64();
        if (has_window && !options.is_paused) options.direction.time += passed;
        if (has_window) window.measure(options.width, options.height);
        renderer.draw(stage(library, options.direction), options.width, options.height);
        has_window ? window.present(options.width, options.height) : save_picture(options);
        for (const std::string& name : swapped) std::fprintf(stderr, "reloaded %s\n", name.c_str());
        if (!has_window && !live) break;
    }
    for (const auto& [level, count] : renderer.triangles()) std::printf("level %u: %zu triangles\n", level, count);
    return library.failures() > 0 && !live ? 1 : 0;
}

} // namespace
} // namespace game

int main(int count, char** words) try {
    return game::run(game::read_options({words + 1, words + count}));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}

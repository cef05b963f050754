#include "gl.hpp"

#include <SDL_video.h>

namespace gl {

bool load_functions() {
    bool has_all = true;
#define GAME_LOAD(name)                                                                                                \
    has_all &= ((name) = reinterpret_cast<decltype(name)>(SDL_GL_GetProcAddress("gl" #name))) != nullptr;
    GAME_GL_FUNCTIONS(GAME_LOAD)
#undef GAME_LOAD
    return has_all;
}

} // namespace gl

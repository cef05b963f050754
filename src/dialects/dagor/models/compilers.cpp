#include "dialects/dagor/models/compilers.hpp"

#include "base/error.hpp"
#include "dialects/dagor/models/options.hpp"

namespace smelt::dagor {
namespace {

constexpr const char* source_digest =
#include "dagor_model_digest.inc"
    ;

void refuse(engine::Context&) {
    throw Error("Dagor's models can't be built yet");
}

} // namespace

engine::Compiler model_compiler() {
    return {.type = "dagor_model",
            .version = source_digest,
            .options = model_options(),
            .compile = refuse,
            .internal = true,
            .shown_as = "model"};
}

engine::Compiler skeleton_compiler() {
    return {.type = "dagor_skeleton",
            .version = source_digest,
            .options = skeleton_options(),
            .compile = refuse,
            .internal = true,
            .shown_as = "skeleton"};
}

} // namespace smelt::dagor

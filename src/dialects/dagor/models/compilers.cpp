#include "dialects/dagor/models/compilers.hpp"

#include "compilers/model.hpp"
#include "dialects/dagor/models/model.hpp"
#include "dialects/dagor/models/options.hpp"
#include "dialects/dagor/models/skeleton.hpp"

namespace smelt::dagor {
namespace {

constexpr const char* source_digest =
#include "dagor_model_digest.inc"
    ;

/// These read models as the `model` compiler does, so they share its libraries' versions, and its cost.
engine::Compiler based_on_model(const char* type, const char* shown_as, const char* product,
                                std::vector<Option> options, void (*compile)(engine::Context&)) {
    static const engine::Compiler ordinary = compilers::model_compilers().front();
    return {.type = type,
            .version = source_digest + (' ' + ordinary.version),
            .options = std::move(options),
            .compile = compile,
            .declare_products = [=](const Settings&) { return std::vector{engine::NamePattern::after_stem(product)}; },
            .estimate = ordinary.estimate,
            .internal = true,
            .shown_as = shown_as};
}

} // namespace

engine::Compiler model_compiler() {
    return based_on_model("dagor_model", "model", ".mesh", model_options(), compile_model);
}

engine::Compiler skeleton_compiler() {
    return based_on_model("dagor_skeleton", "skeleton", ".skeleton", skeleton_options(), compile_skeleton);
}

} // namespace smelt::dagor

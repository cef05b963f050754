#include "compilers/texture.hpp"

#include "compilers/texture_options.hpp"
#include "engine/context.hpp"
#include "texture/estimate.hpp"
#include "texture/read/read.hpp"

#include <fmt/core.h>

#include <cmath>

namespace smelt::compilers {
namespace {

constexpr const char* source_digest =
#include "texture_digest.inc"
    ;

engine::NamePattern product_name(const Settings& settings) {
    return engine::NamePattern::after_stem('.' + settings.text("container"));
}

texture::Files read_other_files(engine::Context& context, const texture::Arrangement& arrangement) {
    std::vector<std::string> names = arrangement.files;
    for (const texture::PackedChannel& channel : arrangement.packing) {
        if (!channel.file.empty()) names.push_back(channel.file);
    }
    texture::Files files;
    for (const std::string& name : names) {
        const auto bytes = context.read(name);
        if (!bytes) throw Error(fmt::format("there is no file '{}'", name), "paths start at the source's folder");
        files[name] = *bytes;
    }
    return files;
}

/// Null unless the source is being built for other platforms too.
texture::SharedWork* shared_work(const engine::Context& context, const texture::Files& files) {
    if (!context.batch_memory()) return nullptr;
    std::string key = "texture";
    for (const auto& [name, bytes] : files) (key += name) += digest_of(bytes).hex();
    return &std::any_cast<texture::SharedWork&>(
        context.batch_memory()->try_emplace(key, texture::SharedWork()).first->second);
}

void report_trials(engine::Context& context, std::span<const texture::Trial> trials, double min_psnr) {
    for (const texture::Trial& trial : trials) {
        const std::string error = std::isinf(trial.psnr) ? "lossless" : fmt::format("{:.2f} dB", trial.psnr);
        context.note(fmt::format("auto: {} takes {:.3g} bits a texel, {}: {}", info(trial.format).name,
                                 bits_per_texel(trial.format), error,
                                 &trial == &trials.back() ? "chosen" : "below min_psnr"));
    }
    if (!trials.empty() && trials.back().psnr < min_psnr) {
        context.warn(fmt::format("no format reaches min_psnr = {}; {} gives {:.2f} dB", min_psnr,
                                 info(trials.back().format).name, trials.back().psnr));
    }
}

void compile(engine::Context& context) {
    const texture::Recipe recipe = texture_recipe(context.settings());
    const texture::Files files = read_other_files(context, recipe.arrangement);
    texture::BuiltTexture built = build_texture(context.take_source(), recipe, files, shared_work(context, files));
    if (built.lacks_normals) {
        context.warn("its name made this image a normal map, but it doesn't hold unit vectors; rename it, or set "
                     "preset = \"color\" or \"data\" in a rule or its asset file");
    }
    if (built.lost_sign) {
        context.warn(
            "the source is sampled from -1 to 1, but this product from 0 to 1; name a `format` to accept that");
    }
    report_trials(context, built.trials, recipe.format.min_psnr);
    context.emit(product_name(context.settings()), std::move(built.file));
}

engine::Cost estimate(const Settings& settings, std::uint64_t source_size, const ReadAt& source) {
    const auto [seconds, memory] = texture::estimate_build(source, source_size, texture_recipe(settings));
    return {seconds, memory};
}

} // namespace

engine::Compiler texture_compiler() {
    return {.type = "texture",
            .summary = "Compresses an image into a GPU texture with mips",
            .version = fmt::format("{} {} {} {}", source_digest, texture::reader_versions(),
                                   texture::encoder_versions(), texture::writer_versions()),
            .options = texture_options(),
            .compile = compile,
            .declare_products = [](const Settings& settings) { return std::vector{product_name(settings)}; },
            .estimate = estimate};
}

} // namespace smelt::compilers

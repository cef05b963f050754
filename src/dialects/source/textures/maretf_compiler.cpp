#include "base/text.hpp"
#include "dialects/source/text/words.hpp"
#include "dialects/source/textures/request.hpp"
#include "engine/questions.hpp"
#include "script/tool.hpp"
#include "texture/container/vtf.hpp"
#include "texture/container/vtf_flags.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::source {
namespace {

using namespace texture;
using engine::Context;
using Words = std::vector<std::string>;

void add_flags(Words& words, const TextureRequest& request) {
    for (const VtfFlag& flag : all_vtf_flags()) {
        const std::uint32_t taken = flag.bit & ~vtf_flag::automatic & ~vtf_flag::hint_dxt5;
        if (request.has(taken) && flag.exists_in(request.version))
            words.insert(words.end(), {"--flag", std::string(flag.name)});
    }
}

void add_hotspot(Words& words, const Settings& rectangle) {
    words.emplace_back("--hotspot-rect");
    for (const char* edge : {"x0", "y0", "x1", "y1"}) words.push_back(std::to_string(rectangle.integer(edge)));
    Words flags;
    if (rectangle.flag("randomRotation")) flags.emplace_back("RANDOM_ROTATION");
    if (rectangle.flag("randomReflection")) flags.emplace_back("RANDOM_REFLECTION");
    if (rectangle.flag("isAlternative")) flags.emplace_back("IS_ALTERNATIVE");
    words.push_back(flags.empty() ? "NONE" : join(flags, ","));
}

/// What isn't asked for is left to maretf's defaults.
Words option_words(const Settings& settings, const TextureRequest& request) {
    const VtexSettings& vtex = request.vtex;
    Words words{"--version", settings.text("version")};
    const auto add_switch = [&](const char* name, bool is_on) {
        if (is_on) words.emplace_back(name);
    };
    const auto add_word = [&](const char* name, std::string_view word) {
        if (!word.empty()) words.insert(words.end(), {name, upper_case(std::string(word))});
    };
    const auto add_number = [&](const char* name, auto number, bool is_given) {
        if (is_given) words.insert(words.end(), {name, fmt::format("{}", number)});
    };

    const std::string& format = settings.text("format");
    add_word("--format", format.empty() ? request.format_by_vtex(!vtex.strip_alpha) : format);
    if (settings.text("filter") != "default") add_word("--filter", settings.text("filter"));
    add_flags(words, request);
    add_switch("--srgb", vtex.srgb);
    add_switch("--no-mips", request.has(vtf_flag::no_mip));
    add_switch("--no-thumbnail", settings.flag("noThumbnail"));
    add_switch("--invert-green", vtex.invert_green);
    add_switch("--animated-frames", vtex.animation.has_value());
    add_word("--compression-method", settings.text("compressionMethod"));
    add_number("--compression-level", settings.integer("compressionLevel"), settings.integer("compressionLevel") >= 0);
    add_number("--bumpscale", vtex.bump_scale, vtex.bump_scale != 1);
    add_switch("--gamma-correct", settings.flag("gammaCorrect"));
    add_number("--gamma-correct-amount", settings.number("gammaCorrectAmount"),
               settings.number("gammaCorrectAmount") > 0);
    add_number("--quality", settings.number("quality"), settings.number("quality") >= 0);
    for (const Settings& rectangle : settings.tables("hotspot")) add_hotspot(words, rectangle);
    // Without a terminal it wouldn't say why it failed.
    words.emplace_back("--verbose");
    return words;
}

void warn_of_lost_settings(Context& context, const VtexSettings& vtex) {
    const VtexSettings usual;
    if (vtex.reduce != usual.reduce || vtex.max_size != usual.max_size || vtex.channels != usual.channels ||
        vtex.alpha_test || vtex.strip_alpha || vtex.no_nice) {
        context.warn("with maretf, vtex's settings for size, channels and mip filtering have no effect");
    }
}

/// maretf takes frames for as long as it finds them.
void depend_on_frames(Context& context, const TextureRequest& request, int number) {
    while (context.read(request.frame_file(number))) ++number;
}

void run_maretf(Context& context) {
    const Words& command = context.settings().texts("command");
    if (command.empty()) throw Error("the command for maretf is empty");
    const TextureRequest request = read_request(context);
    warn_of_lost_settings(context, request.vtex);
    if (request.vtex.animation) depend_on_frames(context, request, request.vtex.animation->first);

    const auto product = engine::NamePattern::after_stem(".vtf");
    script::ToolRun run{.program = command.front(),
                        .arguments = {command.begin() + 1, command.end()},
                        .outputs = {"$(Output)"},
                        .name = std::string(context.name()),
                        .products = {product.resolve(context.name())},
                        .inputs = {{context.source(), context.ask(engine::topic::source_path)}}};
    run.arguments.insert(run.arguments.end(), {"-y", "create", "$(Input)", "-o", "$(Output)"});
    std::ranges::move(option_words(context.settings(), request), std::back_inserter(run.arguments));

    Bytes file = std::move(run_tool(context, run).front());
    if (!is_vtf(file)) throw Error(fmt::format("what '{}' wrote isn't a VTF file", run.program));
    context.emit(product, std::move(file));
}

} // namespace

engine::Compiler maretf_compiler() {
    engine::Compiler compiler = texture_compiler();
    compiler.type = "source_maretf";
    compiler.summary = "Has maretf compile an image into a Source engine texture";
    compiler.options.push_back({"command", Words{"maretf"}, ""});
    compiler.compile = [built_in = compiler.compile](Context& context) {
        // Previews run outside a build, where no program may.
        context.settings().text("view").empty() ? run_maretf(context) : built_in(context);
    };
    return compiler;
}

} // namespace smelt::source

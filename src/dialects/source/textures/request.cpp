#include "dialects/source/textures/request.hpp"

#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "base/text.hpp"
#include "engine/questions.hpp"
#include "texture/container/vtf_flags.hpp"

#include <fmt/core.h>

namespace smelt::source {
namespace {

using namespace texture;

/// By the built-in rules' suffixes, or by vtex's test.
bool names_normal_map(std::string_view stem) {
    PatternSet patterns;
    patterns.add(R"(.*_(ddn|n|nrm|norm|nor_?(o?gl|dx))(_\d+k)?|.*_normal.*)");
    patterns.seal();
    std::vector<int> found;
    patterns.match(stem, found);
    return !found.empty();
}

/// Also takes the number off the stem of an animation's first frame.
VtexSettings find_settings(engine::Context& context, TextureRequest& request) {
    const std::string own = request.stem + ".txt";
    if (const auto text = context.read(own)) return read_vtex_settings(as_text(*text), own);

    const auto frame = frame_name(request.stem + request.extension);
    const auto text = frame ? context.read(frame->settings_file) : std::nullopt;
    if (!frame || !text || fold_case(as_text(*text)).find("startframe") == std::string::npos) return {};
    VtexSettings settings = read_vtex_settings(as_text(*text), frame->settings_file);
    if (!settings.animation || settings.animation->first != frame->number) return {};
    request.stem = without_extension(frame->settings_file);
    return settings;
}

void heed_name(TextureRequest& request) {
    VtexSettings& vtex = request.vtex;
    const std::string stem = fold_case(request.stem);
    const auto contains = [&](const char* part) { return stem.find(part) != stem.npos; };
    if (contains("ssbump")) vtex.flags |= vtf_flag::ssbump & ~vtex.named_flags;
    vtex.dudv |= contains("_dudv");
    request.guessed_normal = !(vtex.named_flags & vtf_flag::normal) && names_normal_map(stem);
    if (request.guessed_normal) vtex.flags |= vtf_flag::normal;
}

void heed_options(engine::Context& context, TextureRequest& request) {
    const Settings& settings = context.settings();
    VtexSettings& vtex = request.vtex;
    for (const std::string& name : settings.texts("flags")) {
        const VtfFlag& flag = vtf_flag_named(name);
        if (flag.name.starts_with("SRGB")) {
            vtex.srgb = true;
        } else if (flag.exists_in(request.version)) {
            vtex.flags |= flag.bit;
        } else {
            context.warn(fmt::format("version {} has no flag {}", settings.text("version"), flag.name));
        }
        if (flag.bit == vtf_flag::normal) request.guessed_normal = false;
    }
    if (settings.flag("noMips")) vtex.flags |= vtf_flag::no_mip;
    if (settings.number("bumpScale") != 0) vtex.bump_scale = settings.number("bumpScale");
    if (settings.flag("noAnimation")) vtex.animation.reset();
}

} // namespace

std::string TextureRequest::frame_file(int number) const {
    return fmt::format("{}{:03}{}", stem, number, extension);
}

std::string_view TextureRequest::format_by_vtex(bool has_alpha) const {
    if (vtex.dudv) return "uv88";
    if (vtex.strip_color) return "a8";
    if (vtex.no_compress || has(vtf_flag::procedural)) return has_alpha ? "bgra8888" : "bgr888";
    return has(vtf_flag::hint_dxt5) ? "dxt5" : "";
}

TextureRequest read_request(engine::Context& context) {
    const std::string path = context.ask(engine::topic::source_path);
    TextureRequest request{.stem = std::string(without_extension(file_name_of(path))),
                           .extension = std::string(extension_of(path)),
                           .version = context.settings().text("version").back() - '0'};
    request.vtex = find_settings(context, request);
    for (const Diagnostic& warning : request.vtex.warnings) context.warn(warning.message, warning.place);
    heed_name(request);
    heed_options(context, request);
    return request;
}

} // namespace smelt::source

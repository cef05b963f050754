#include "shader/source_text.hpp"

#include "base/text.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

namespace smelt::shader {
namespace {

constexpr int version_without_directive = 450;
constexpr int oldest_desktop_version = 330;
constexpr int oldest_es_version = 310;
constexpr int first_version_without_old_keywords = 140;

/// Drivers take locations and bindings under `#version 330` without being asked to, so people write them.
constexpr std::string_view explicit_layouts = "#extension GL_ARB_separate_shader_objects : enable\n"
                                              "#extension GL_ARB_shading_language_420pack : enable\n";

constexpr std::string_view old_texture_functions = "#define texture2D texture\n"
                                                   "#define texture3D texture\n"
                                                   "#define textureCube texture\n"
                                                   "#define texture2DProj textureProj\n"
                                                   "#define texture2DLod textureLod\n"
                                                   "#define textureCubeLod textureLod\n";

std::string with_plain_line_ends(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

/// The text with spaces in place of its comments, so that offsets and lines stay.
std::string without_comments(std::string text) {
    for (std::size_t at = text.find('/'); at != std::string::npos; at = text.find('/', at)) {
        const bool is_block = text.compare(at, 2, "/*") == 0;
        if (!is_block && text.compare(at, 2, "//") != 0) {
            ++at;
            continue;
        }
        const std::size_t close = text.find(is_block ? "*/" : "\n", at + 2);
        const std::size_t end = close == std::string::npos ? text.size() : close + (is_block ? 2 : 0);
        for (; at < end; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
    }
    return text;
}

/// Whether the line is a directive that is now dealt with.
bool take_directive(std::string_view line, SourceText& source) {
    static const RE2 version(R"(\s*#\s*version\s+(1[0-5]0|3[0-3]0|4[0-6]0)(?:\s+(es|core|compatibility))?\s*)");
    static const RE2 once(R"(\s*#\s*pragma\s+once\s*)");
    static const RE2 include_extension(R"(\s*#\s*extension\s+GL_ARB_shading_language_include\s*:\s*\w+\s*)");

    if (std::string profile;
        source.version.number == 0 && RE2::FullMatch(line, version, &source.version.number, &profile)) {
        const int number = source.version.number;
        source.version.es = profile == "es" || number == 100 || (number >= 300 && number < oldest_desktop_version);
        return true;
    }
    if (RE2::FullMatch(line, once)) return source.once = true;
    return RE2::FullMatch(line, include_extension);
}

std::string old_keywords(const SourceText& source, Stage stage) {
    std::string lines(old_texture_functions);
    if (stage == Stage::Vertex) return lines + "#define attribute in\n#define varying out\n";
    lines += "#define varying in\n";
    if (without_comments(source.text).find("gl_FragColor") == std::string::npos) return lines;
    return lines + "#define gl_FragColor frag_color\nout highp vec4 frag_color;\n";
}

/// GLSL always starts at `main`, so another function takes that name.
void choose_entry(Unit& unit, const std::string& entry) {
    unit.preamble += fmt::format("#define {} main\n", entry);
    if (RE2::PartialMatch(without_comments(unit.text), fmt::format(R"(\bvoid\s+{}\s*\()", entry))) {
        RE2::GlobalReplace(&unit.text, R"(\bmain(\s*\())", R"(other_main\1)");
    }
}

} // namespace

SourceText read_source_text(ByteView bytes) {
    if (std::ranges::count(bytes, 0) > 0) throw Error("the file is binary or UTF-16", "save it as UTF-8 text");
    SourceText source{.text = with_plain_line_ends(without_byte_order_mark(as_text(bytes)))};
    const std::string code = without_comments(source.text);
    for (const std::string_view line : split(code, '\n')) {
        if (!trim(line).starts_with('#') || !take_directive(line, source)) continue;
        // A comment on the line stays, since it may run on into the next.
        const auto start = static_cast<std::size_t>(line.data() - code.data());
        for (std::size_t i = 0; i < line.size(); ++i) {
            if (line[i] != ' ') source.text[start + i] = ' ';
        }
    }
    return source;
}

GlslVersion version_for_spirv(GlslVersion declared) {
    if (declared.number == 0) return {version_without_directive};
    return {std::max(declared.number, declared.es ? oldest_es_version : oldest_desktop_version), declared.es};
}

Unit make_unit(const SourceText& source, const Recipe& recipe) {
    Unit unit{.text = source.text + '\n'};
    for (const auto& [name, value] : recipe.defines) {
        unit.preamble += fmt::format("#undef {0}\n#define {0} {1}\n", name, value);
    }
    if (recipe.language == Language::Hlsl) return unit;

    unit.preamble += "#extension GL_GOOGLE_include_directive : enable\n";
    if (!source.version.es) unit.preamble += explicit_layouts;
    if (recipe.entry != "main") choose_entry(unit, recipe.entry);
    if (source.version.number != 0 && source.version.number < first_version_without_old_keywords) {
        unit.preamble += old_keywords(source, recipe.stage);
    }
    return unit;
}

} // namespace smelt::shader

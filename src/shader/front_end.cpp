#include "shader/front_end.hpp"

#include "shader/includes.hpp"
#include "shader/messages.hpp"
#include "shader/numbering.hpp"

#include <fmt/core.h>
#include <glslang/MachineIndependent/localintermediate.h>
#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include <algorithm>

namespace smelt::shader {
namespace {

/// The one version of GL_KHR_vulkan_glsl and of GL_ARB_gl_spirv.
constexpr int dialect_version = 100;

/// Of the empty text that stands for a file which `#pragma once` leaves out.
constexpr const char* skipped_label = "~";

void start_glslang() {
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
}

EShLanguage glslang_stage(Stage stage) {
    constexpr std::array stages{EShLangVertex,   EShLangFragment,    EShLangCompute,
                                EShLangGeometry, EShLangTessControl, EShLangTessEvaluation};
    return stages.at(static_cast<std::size_t>(stage));
}

/// glslang is built without exceptions, so a failure waits here until it has returned.
class Includer : public glslang::TShader::Includer {
public:
    explicit Includer(Includes& includes) : includes_(includes) {}

    IncludeResult* includeLocal(const char* name, const char*, std::size_t depth) override {
        return open(name, false, depth);
    }
    IncludeResult* includeSystem(const char* name, const char*, std::size_t depth) override {
        return open(name, true, depth);
    }
    void releaseInclude(IncludeResult*) override {}

    /// Gives an Error the place of the `#include` line, which only glslang's log has.
    void rethrow_failure(std::span<const Diagnostic> errors) const {
        if (!failure_) return;
        try {
            std::rethrow_exception(failure_);
        } catch (const Error& error) {
            const auto line = std::ranges::find_if(
                errors, [](const Diagnostic& one) { return one.message.starts_with("'#include'"); });
            throw error.at(line == errors.end() ? Place() : line->place);
        }
    }

private:
    IncludeResult* open(const char* name, bool in_angle_brackets, std::size_t depth) {
        if (failure_) return nullptr;
        try {
            const Includes::File* file = includes_.open(name, in_angle_brackets, depth);
            if (!file) return &results_.emplace_back(skipped_label, "", 0, nullptr);
            return &results_.emplace_back(file->label, file->source.text.data(), file->source.text.size(), nullptr);
        } catch (...) {
            failure_ = std::current_exception();
            return nullptr;
        }
    }

    Includes& includes_;
    std::deque<IncludeResult> results_;
    std::exception_ptr failure_;
};

void configure(glslang::TShader& shader, const Recipe& recipe) {
    using namespace glslang;
    constexpr std::array<std::pair<EShTargetClientVersion, EShTargetLanguageVersion>, 5> versions{
        {{EShTargetVulkan_1_0, EShTargetSpv_1_0},
         {EShTargetVulkan_1_1, EShTargetSpv_1_3},
         {EShTargetVulkan_1_2, EShTargetSpv_1_5},
         {EShTargetVulkan_1_3, EShTargetSpv_1_6},
         {EShTargetOpenGL_450, EShTargetSpv_1_0}}};
    const auto [client_version, spirv_version] = versions.at(static_cast<std::size_t>(recipe.environment));
    const EShClient client = recipe.environment == Environment::OpenGl ? EShClientOpenGL : EShClientVulkan;
    const bool is_hlsl = recipe.language == Language::Hlsl;

    shader.setEnvInput(is_hlsl ? EShSourceHlsl : EShSourceGlsl, shader.getStage(), client, dialect_version);
    shader.setEnvClient(client, client_version);
    shader.setEnvTarget(EShTargetSpv, spirv_version);
    // Relaxed rules gather loose uniforms into a block, and accept gl_VertexID.
    if (client == EShClientVulkan && !is_hlsl) shader.setEnvInputVulkanRulesRelaxed();
    if (is_hlsl) shader.setEntryPoint(recipe.entry.c_str());
    // These only stop glslang from demanding numbers: `assign_numbers` gives them.
    shader.setAutoMapBindings(true);
    shader.setAutoMapLocations(true);
}

EShMessages rules_for(const Recipe& recipe) {
    unsigned rules = EShMsgSpvRules | EShMsgCascadingErrors;
    if (recipe.environment != Environment::OpenGl) rules |= EShMsgVulkanRules;
    if (recipe.language == Language::Hlsl) rules |= EShMsgReadHlsl | EShMsgHlslOffsets;
    return static_cast<EShMessages>(rules);
}

struct Attempt {
    Translation translation;
    /// Nothing if it succeeded.
    std::optional<std::vector<Diagnostic>> errors;
};

/// glslang garbles a string that has bytes outside ASCII, and with it the module.
std::string for_debuggers(std::string text) {
    std::ranges::replace_if(text, [](unsigned char byte) { return byte >= 0x80; }, '?');
    text.erase(text.find_last_not_of('\n') + 1);
    return text + '\n';
}

void attach_texts(glslang::TIntermediate& tree, const char* label, const Unit& unit) {
    const std::string own = for_debuggers(unit.text);
    tree.setSourceFile(label);
    tree.addSourceText(own.data(), own.size());
    for (const auto& [name, text] : tree.getIncludeText()) {
        const std::string included = for_debuggers(text);
        tree.addIncludeText(name.c_str(), included.data(), included.size());
    }
}

void generate(glslang::TIntermediate& tree, const Recipe& recipe, Translation& translation) {
    if (tree.getNumEntryPoints() == 0) {
        throw Error(fmt::format("there is no function '{}' to start at", recipe.entry), "name one with `entry`");
    }
    std::ranges::move(assign_numbers(tree, recipe), std::back_inserter(translation.warnings));
    translation.uses_scalar_layout = tree.usingScalarBlockLayout();
    tree.setEntryPointName(recipe.entry.c_str());

    glslang::SpvOptions options{.generateDebugInfo = recipe.debug_info};
    spv::SpvBuildLogger logger;
    glslang::GlslangToSpv(tree, translation.words, &logger, &options);
    const std::string log = logger.getAllMessages();
    if (log.find("error: ") != std::string::npos || log.find("Missing functionality: ") != std::string::npos) {
        throw Error("glslang can't express this in SPIR-V: " + log.substr(0, log.find('\n')));
    }
}

Attempt attempt(const SourceText& source, const Recipe& recipe, const Files& files) {
    const Unit unit = make_unit(source, recipe);
    Includes includes(source, files);
    const char* text = unit.text.c_str();
    const char* label = includes.shader_label().c_str();

    glslang::TShader shader(glslang_stage(recipe.stage));
    shader.setStringsWithLengthsAndNames(&text, nullptr, &label, 1);
    shader.setPreamble(unit.preamble.c_str());
    configure(shader, recipe);

    const auto [version, es] = version_for_spirv(source.version);
    Includer includer(includes);
    glslang::TProgram program;
    program.addShader(&shader);
    const bool parsed = shader.parse(GetDefaultResources(), version, es ? EEsProfile : ECoreProfile, true, false,
                                     rules_for(recipe), includer);
    const bool linked = parsed && program.link(rules_for(recipe));

    Translation translation{.environment = recipe.environment};
    std::vector<Diagnostic> errors;
    for (Diagnostic& diagnostic : parse_log(std::string(shader.getInfoLog()) + program.getInfoLog())) {
        diagnostic.place.file = includes.path_of(diagnostic.place.file);
        (diagnostic.severity == Severity::Error ? errors : translation.warnings).push_back(std::move(diagnostic));
    }
    includer.rethrow_failure(errors);
    if (!linked) return {.errors = std::move(errors)};
    glslang::TIntermediate& tree = *program.getIntermediate(shader.getStage());
    if (recipe.debug_info) attach_texts(tree, label, unit);
    generate(tree, recipe, translation);
    return {std::move(translation)};
}

/// The rules to read the source by, in the order to try them. OpenGL's keep loose uniforms loose.
std::vector<Environment> environments_for(const Recipe& recipe) {
    const bool wants_opengl = recipe.environment == Environment::OpenGl;
    if (recipe.target == Target::Spirv) {
        if (wants_opengl && recipe.language == Language::Hlsl) {
            throw Error("HLSL can't become SPIR-V for OpenGL", "set target = \"glsl\"");
        }
        return {recipe.environment};
    }
    const Environment vulkan = wants_opengl ? Environment::Vulkan10 : recipe.environment;
    if (is_gl_source(recipe.target) && recipe.language == Language::Glsl) return {Environment::OpenGl, vulkan};
    return {vulkan};
}

} // namespace

Translation translate(const SourceText& source, const Recipe& recipe, const Files& files) {
    start_glslang();
    // The rules that give the fewest errors are those that the author had in mind.
    std::optional<std::vector<Diagnostic>> fewest;
    for (Recipe reading = recipe; const Environment environment : environments_for(recipe)) {
        reading.environment = environment;
        auto [translation, errors] = attempt(source, reading, files);
        if (!errors) return std::move(translation);
        if (!fewest || errors->size() < fewest->size()) fewest = std::move(errors);
    }
    throw combine_errors(fewest.value_or(std::vector<Diagnostic>()));
}

std::optional<std::string> find_fault_in_glsl(const std::string& text, Stage stage) {
    start_glslang();
    const char* characters = text.c_str();
    glslang::TShader shader(glslang_stage(stage));
    shader.setStrings(&characters, 1);
    if (shader.parse(GetDefaultResources(), dialect_version, false, EShMsgDefault)) return std::nullopt;
    const std::vector<Diagnostic> log = parse_log(shader.getInfoLog());
    const auto error = std::ranges::find(log, Severity::Error, &Diagnostic::severity);
    return error == log.end() ? "glslang refuses it" : error->message;
}

std::string glslang_version() {
    const glslang::Version version = glslang::GetVersion();
    return fmt::format("glslang {}.{}.{}{}", version.major, version.minor, version.patch, version.flavor);
}

} // namespace smelt::shader

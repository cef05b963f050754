#include "shader/build.hpp"

#include "base/parallel.hpp"
#include "shader/cross.hpp"
#include "shader/spirv.hpp"

#include <fmt/core.h>

#include <cstring>
#include <map>
#include <numeric>

namespace smelt::shader {
namespace {

/// Ends a compilation that needs an answer which isn't remembered yet.
struct Unanswered : std::exception {};

/// Remembers the answers of a `Files`, so that any thread may use them.
class FileMemory {
public:
    Files asking(const Files& files) {
        return {.read =
                    [&](const std::string& path) {
                        if (!contents_.contains(path)) contents_.emplace(path, files.read(path));
                        return contents_.at(path);
                    },
                .folders =
                    [&] {
                        if (!folders_) folders_ = files.folders();
                        return *folders_;
                    }};
    }

    Files recalling() const {
        return {.read =
                    [this](const std::string& path) {
                        if (!contents_.contains(path)) throw Unanswered();
                        return contents_.at(path);
                    },
                .folders =
                    [this] {
                        if (!folders_) throw Unanswered();
                        return *folders_;
                    }};
    }

private:
    std::map<std::string, std::optional<ByteView>> contents_;
    std::optional<std::vector<std::string>> folders_;
};

BuiltShader build_shader(const SourceText& source, const Recipe& recipe, const Files& files) {
    Translation translation = translate(source, recipe, files);
    const Words module = finish_module(translation, recipe);
    if (recipe.target == Target::Spirv) {
        Bytes file(module.size() * sizeof(std::uint32_t));
        std::memcpy(file.data(), module.data(), file.size());
        return {std::move(file), reflect(module), std::move(translation.warnings)};
    }
    auto [text, reflection] = cross_compile(module, recipe, source.version);
    return {to_bytes(text), std::move(reflection), std::move(translation.warnings)};
}

BuiltShader build_permutation(const SourceText& source, Recipe recipe, const Permutation& permutation,
                              const Files& files) {
    recipe.defines.insert(recipe.defines.end(), permutation.defines.begin(), permutation.defines.end());
    try {
        return build_shader(source, recipe, files);
    } catch (const Error& error) {
        if (permutation.suffix.empty()) throw;
        throw Error(error.diagnostic().place,
                    fmt::format("in the permutation {}: {}", permutation.suffix.substr(1), error.what()));
    }
}

} // namespace

std::vector<BuiltShader> build_shaders(ByteView source, const Recipe& recipe, std::span<const Permutation> permutations,
                                       const Files& files) {
    check_target(recipe);
    if (!is_identifier(recipe.entry)) throw Error(fmt::format("the entry '{}' is no function's name", recipe.entry));
    const SourceText text = read_source_text(source);

    // Each round builds one permutation here, which may ask for files, and then the others in parallel. Any of those
    // that needs a new file, or fails, waits for a round of its own. So timing decides neither reads nor errors.
    FileMemory memory;
    std::vector<BuiltShader> built(permutations.size());
    std::vector<std::size_t> waiting(permutations.size());
    std::iota(waiting.begin(), waiting.end(), 0);
    while (!waiting.empty()) {
        built[waiting.front()] = build_permutation(text, recipe, permutations[waiting.front()], memory.asking(files));
        parallel_for(waiting.size() - 1, 1, [&](std::size_t piece, std::size_t) {
            const std::size_t index = waiting[piece + 1];
            try {
                built[index] = build_permutation(text, recipe, permutations[index], memory.recalling());
            } catch (const std::exception&) {
                built[index] = {};
            }
        });
        std::erase_if(waiting, [&](std::size_t index) { return !built[index].file.empty(); });
    }
    return built;
}

std::string library_versions() {
    return fmt::format("{} {} {}", glslang_version(), spirv_tools_version(), spirv_cross_version());
}

} // namespace smelt::shader

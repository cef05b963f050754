#include "compiling.hpp"

#include "base/text.hpp"
#include "compilers/shader.hpp"
#include "engine/context.hpp"
#include "engine/questions.hpp"
#include "support/files.hpp"

namespace smelt::test {
namespace {

Settings settings_from(const engine::Compiler& compiler, const std::string& text) {
    Settings settings = complete_settings(compiler.options);
    for (const auto assignment : split(text, ' ')) {
        if (assignment.empty()) continue;
        const std::string key(assignment.substr(0, assignment.find('=')));
        Value& value = settings.values.at(key);
        value = find_option(compiler.options, key)->parse(assignment.substr(key.size() + 1));
    }
    return settings;
}

} // namespace

std::string Compiled::at(const std::string& pointer) const {
    return Result{.out = products.at(names.at(0) + ".json")}.at(pointer);
}

Compiled compile(const std::string& name, const std::string& source, const std::string& settings,
                 const Neighbours& neighbours) {
    Compiled compiled;
    const auto supply = [&](const engine::Request& request) -> std::optional<Bytes> {
        if (request.kind == engine::Request::Kind::Question) {
            const bool wants_extensions =
                engine::split_question(request.name).first == engine::topic::source_extensions;
            return engine::write_answer([&] { return wants_extensions ? name.substr(name.find('.')) : "content"; });
        }
        compiled.reads.push_back(request.name);
        return neighbours.contains(request.name) ? std::optional(to_bytes(neighbours.at(request.name))) : std::nullopt;
    };
    const engine::Compiler compiler = compilers::shader_compiler();
    const engine::Action action{"shader", settings_from(compiler, "reflect=true " + settings)};
    const engine::Outcome outcome = engine::Context::run(compiler.compile, action, {to_bytes(source)}, supply);

    std::vector<engine::NamePattern> emitted;
    for (const engine::Emitted& product : outcome.result.products) {
        emitted.push_back(product.name);
        compiled.names.push_back(product.name.resolve(name));
        compiled.products[compiled.names.back()] = as_text(outcome.blobs.at(product.digest));
    }
    EXPECT_TRUE(compiler.declare_products(action.settings) == emitted);
    compiled.warnings = outcome.result.warnings;
    return compiled;
}

std::string error_compiling(const std::string& name, const std::string& source, const std::string& settings,
                            const Neighbours& neighbours) {
    try {
        compile(name, source, settings, neighbours);
    } catch (const Error& error) {
        return to_string(error.diagnostic().place) + ": " + error.what();
    }
    return "no error";
}

std::string objections(const std::string& tool, const std::string& name, const std::string& contents) {
    const TempFolder folder;
    folder.write(name, contents);
    const std::string command = "cd '" + folder.path() + "' && " + tool + ' ' + name + " >log 2>&1";
    // NOLINTNEXTLINE(cert-env33-c,concurrency-mt-unsafe): the command is the test's own
    return std::system(command.c_str()) == 0 ? "" : "refused: " + folder.read("log") + contents;
}

std::string fragment(const std::string& lines, const std::string& color) {
    return "#version 450\n" + lines + "\nlayout(location = 0) out vec4 color;\nvoid main() { color = " + color +
           "; }\n";
}

} // namespace smelt::test

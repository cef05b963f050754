#include "edit/inspect.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "engine/lone_supplier.hpp"
#include "engine/references.hpp"
#include "os/files.hpp"

namespace smelt::edit {

Inspection inspect(const project::Config& config, engine::Executor& executor, const engine::Recipe& recipe,
                   const std::string& path, const std::string& confined_to) {
    Inspection found;
    const engine::Asset asset{std::string(file_name_of(path)), path};
    engine::Catalog catalog{{config.default_platforms.front()}};
    catalog.answerers.emplace(engine::topic::source_folder, [&](auto&&...) { return config.source; });
    const engine::Oracle oracle("", catalog, config.compilers);

    const engine::Supplier alone = lone_supplier(oracle, asset, 0, confined_to);
    const auto supply = [&](const engine::Request& request) {
        auto answer = alone(request);
        if (answer && request.kind == engine::Request::Kind::File && !request.name.starts_with('/')) {
            found.needed_files.push_back(normal_path(request.name));
        }
        return answer;
    };
    const auto run = [&](const engine::Compiler& compiler, const Settings& settings, Bytes source) {
        const engine::Action action{compiler.type, settings, {digest_of(source)}};
        std::vector<Bytes> inputs;
        inputs.push_back(std::move(source));
        engine::Outcome outcome = executor.run(compiler, action, std::move(inputs), supply);
        std::ranges::move(outcome.result.warnings, std::back_inserter(found.warnings));
        return outcome;
    };
    const auto place = [&](Diagnostic& diagnostic) {
        std::string& file = diagnostic.place.file;
        file = file.empty() ? path : referenced_path(asset, file);
    };

    try {
        Bytes source = os::read_file(path);
        const bool is_model = config.type_behind(recipe.compiler)->type == "model";
        if (recipe.compiler->definition || recipe.compiler->type == "shader") {
            engine::Outcome outcome = run(*recipe.compiler, recipe.settings, std::exchange(source, {}));
            if (is_model) source = std::move(outcome.blobs.at(outcome.result.children.at(0).action.inputs.at(0)));
        }
        if (is_model) {
            const engine::Compiler& lister = compiler_for(config.compilers, compilers::model_contents_type);
            const engine::Outcome outcome = run(lister, complete_settings(lister.options), std::move(source));
            found.model = deserialize<compilers::ModelContents>(outcome.blobs.begin()->second);
        }
    } catch (const Error& error) {
        Diagnostic failure = error.diagnostic();
        place(failure);
        throw Error(failure.place, failure.message);
    }
    std::ranges::for_each(found.warnings, place);
    return found;
}

} // namespace smelt::edit

#include "engine/inline_run.hpp"

#include "engine/questions.hpp"

namespace smelt::engine {
namespace {

struct InlineRun {
    Compilers compilers;
    const Loader& load;
    const Supplier& supplier;
    InlineOutcome all;

    void run(const Action& action, std::vector<Bytes> inputs, const std::string& name, int depth) {
        refuse_deep_derivation(depth);
        const Compiler& compiler = compiler_for(compilers, action.type);
        // Asked for the record's sake: it makes the outer action depend on this compiler.
        supplier(make_question(topic::compiler_version, compiler.type));
        const Supplier supply = [&](const Request& request) {
            return request.kind == Request::Kind::OwnName ? to_bytes(name) : supplier(request);
        };
        auto [result, blobs] = Context::run(compiler.definition ? load(*compiler.definition) : compiler.compile, action,
                                            std::move(inputs), supply);

        const bool used_once = result.products.size() == 1 && result.children.empty();
        for (const auto& [pattern, digest] : result.products) {
            Bytes& bytes = blobs.at(digest);
            all.products.push_back({pattern.resolve(name), used_once ? std::move(bytes) : Bytes(bytes)});
        }
        std::ranges::move(result.requirements, std::back_inserter(all.requirements));
        std::ranges::move(result.warnings, std::back_inserter(all.warnings));
        std::ranges::move(result.notes, std::back_inserter(all.notes));
        for (auto& [pattern, child] : result.children) {
            child.settings = complete_settings(compiler_for(compilers, child.type).options, child.settings);
            std::vector<Bytes> passed;
            passed.reserve(child.inputs.size());
            for (const Digest& digest : child.inputs) passed.push_back(blobs.at(digest));
            run(child, std::move(passed), pattern.resolve(name), depth + 1);
        }
    }
};

} // namespace

InlineOutcome run_inline(Compilers compilers, const Loader& load, const Action& action, std::vector<Bytes> inputs,
                         const std::string& name, const Supplier& supplier) {
    InlineRun run{compilers, load, supplier};
    run.run(action, std::move(inputs), name, 0);
    return std::move(run.all);
}

} // namespace smelt::engine

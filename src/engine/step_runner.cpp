#include "engine/step_runner.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "engine/from_root.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::engine {
namespace {

/// Compilers name files as they asked for them, and the source not at all.
Diagnostic placed(Diagnostic diagnostic, const Asset& asset) {
    std::string& file = diagnostic.place.file;
    file = file.empty() ? asset.source : referenced_path(asset, file);
    return diagnostic;
}

Input embed_input(const Asset& from, const Request& request) {
    return {.kind = Input::Kind::Embed, .name = referenced_name(from, request.name), .part = request.part};
}

std::vector<Digest> blobs_of(const Result& result) {
    std::vector<Digest> digests;
    digests.reserve(result.products.size() + result.children.size());
    for (const Emitted& product : result.products) digests.push_back(product.digest);
    for (const Derived& child : result.children) {
        digests.insert(digests.end(), child.action.inputs.begin(), child.action.inputs.end());
    }
    return digests;
}

void add_to_record(Record& record, const Step& step, const Asset& asset) {
    record.inputs.insert(record.inputs.end(), step.inputs.begin(), step.inputs.end());
    record.seconds += step.seconds;
    for (const Diagnostic& warning : step.result.warnings) record.diagnostics.push_back(placed(warning, asset));
    if (step.failure) {
        record.diagnostics.push_back(placed(*step.failure, asset));
        Diagnostic& failure = record.diagnostics.back();
        if (step.name != asset.base_name()) failure.message.insert(0, step.name + ": ");
        // One line of a script serves many assets.
        if (!asset.arguments.empty() && failure.place.file != asset.source) {
            failure.message.insert(std::min(failure.message.find('\n'), failure.message.size()),
                                   fmt::format(" (for {}, from {})", asset.name, asset.source));
        }
        record.failed = true;
        return;
    }
    for (const auto& [name, digest] : step.result.products)
        record.products.push_back({name.resolve(step.name), digest});
    for (const std::string& name : step.result.requirements)
        record.requirements.push_back(referenced_name(asset, name));
    record.notes.insert(record.notes.end(), step.result.notes.begin(), step.result.notes.end());
    if (step.depth > 0 && step.ran)
        record.notes.push_back(fmt::format("compiled {} as {}", step.name, step.action.type));
    for (const Step& child : step.children) add_to_record(record, child, asset);
}

/// Keeps the first of each, in order.
template <typename T>
void drop_repeats(std::vector<T>& items, const auto& key_of) {
    std::set<std::decay_t<decltype(key_of(items.front()))>> seen;
    if (items.size() > 1) std::erase_if(items, [&](const T& item) { return !seen.insert(key_of(item)).second; });
}

} // namespace

Record summarize_steps(const Job& job) {
    Record record{.recipe = job.recipe.digest, .source = job.source, .product_name = job.asset.product_name};
    record.arguments = job.asset.arguments;
    record.reason = job.verdict->reason;
    add_to_record(record, *job.root, job.asset);
    // A file that changed between two steps' reads stays twice, so that the record can't be fresh.
    drop_repeats(record.inputs,
                 [](const Input& input) { return std::tuple(input.kind, input.name, input.part, input.digest); });
    drop_repeats(record.requirements, std::identity());
    return record;
}

void StepRunner::run(Job& job, Step& step, Executor& executor) const {
    try {
        step.inputs.clear();
        std::vector<Bytes> inputs;
        if (step.depth == 0) {
            inputs = read_source(job);
            step.action.inputs = {*job.source.digest};
        }
        const Compiler& compiler = step.depth == 0 ? *job.recipe.compiler : compiler_for(compilers_, step.action.type);
        const Digest key = digest_of(serialize(compiler.version, step.action));

        if (!job.force && restore(job, step, key)) {
            if (step.depth == 0) job.at_hand[*job.source.digest] = std::move(inputs.front());
        } else if (workspace_.read_only() && !compiler.runs_in_engine) {
            step.ran = step.skipped = true;
        } else {
            DirectExecutor direct;
            compile(job, step, compiler, key, std::move(inputs), compiler.runs_in_engine ? direct : executor);
        }
        // Children may run much later, and the store has what they need.
        if (step.depth == 0 && !step.result.children.empty()) job.at_hand.clear();
        for (const Emitted& product : step.result.products) product.name.resolve(step.name);
        lay_out_children(step);
    } catch (const std::exception&) {
        step.failure = current_failure();
        step.children.clear();
    }
}

Bytes StepRunner::blob(const Input& source, const Digest& digest) const {
    if (digest == source.digest) {
        const auto file = os::InputFile::if_present(join_path(workspace_.root(), source.name));
        if (Bytes bytes = file ? file->read_all() : Bytes(); digest_of(bytes) == digest) return bytes;
    } else if (auto bytes = workspace_.store().blob(digest)) {
        return std::move(*bytes);
    }
    throw BlobLost{};
}

std::vector<Bytes> StepRunner::read_source(Job& job) const {
    job.source = {.name = job.asset.source};
    if (const auto& problem = job.asset.problem) {
        const auto& [file, line] = problem->place;
        throw Error(Place{from_root(file), line}, problem->message);
    }
    const os::InputFile file(join_path(workspace_.root(), job.asset.source));
    std::vector<Bytes> inputs;
    // The digest is of the very bytes that the compiler gets, and the stamp is from before they were read. However
    // the file changes meanwhile, the record can only be too old, never too new.
    job.source.digest = digest_of(inputs.emplace_back(file.read_all()));
    job.source.stamp = file.stamp();
    return inputs;
}

bool StepRunner::restore(Job& job, Step& step, const Digest& key) const {
    const Store& store = workspace_.store();
    // Given the same answers a compiler asks the same questions. So while an entry's reads match, the next one is
    // what a run would ask, and no asset gets embedded on the word of an outdated entry.
    const auto still_holds = [&](const Read& read) {
        const auto digest = look_again(job, step, read.request);
        return digest == read.digest;
    };
    const auto is_present = [&](const Digest& blob) { return blob == job.source.digest || store.has_blob(blob); };
    for (CacheEntry& entry : store.entries(key)) {
        if (std::ranges::all_of(entry.reads, still_holds) && std::ranges::all_of(blobs_of(entry.result), is_present)) {
            step.result = std::move(entry.result);
            return true;
        }
        step.inputs.clear();
    }
    return false;
}

void StepRunner::compile(Job& job, Step& step, const Compiler& compiler, const Digest& key, std::vector<Bytes> inputs,
                         Executor& executor) const {
    if (step.depth > 0) {
        for (const Digest& digest : step.action.inputs) inputs.push_back(blob(job.source, digest));
    }
    std::vector<Read> reads;
    const auto supplier = [&](const Request& request) {
        auto bytes = supply(job, step, request);
        reads.push_back({request, bytes ? std::optional(digest_of(*bytes)) : std::nullopt});
        if (request.kind == Request::Kind::File || request.kind == Request::Kind::Embed)
            step.inputs.back().digest = reads.back().digest;
        return bytes;
    };
    const auto start = std::chrono::steady_clock::now();
    Outcome outcome = executor.run(compiler, step.action, std::move(inputs), supplier);
    step.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    step.ran = !(compiler.internal && compiler.runs_in_engine) || compiler.only_checks;
    step.result = std::move(outcome.result);

    if (!workspace_.read_only()) {
        // Whoever asks for this result has the source, so a copy of it needs no room in the store.
        for (const auto& [digest, bytes] : outcome.blobs) {
            if (digest != job.source.digest) workspace_.store().add_blob(digest, bytes);
        }
        workspace_.store().add_entry(key, {std::move(reads), step.result});
    }
    if (step.depth == 0) job.at_hand = std::move(outcome.blobs);
}

/// The digest of what `supply` would give, without holding the bytes.
std::optional<Digest> StepRunner::look_again(Job& job, Step& step, const Request& request) const {
    if (request.kind == Request::Kind::Embed) {
        Input& input = step.inputs.emplace_back(embed_input(job.asset, request));
        return input.digest = embedder_.embedded_digest(job, input);
    }
    if (request.kind != Request::Kind::File) {
        const auto answer = supply(job, step, request);
        return answer ? std::optional(digest_of(*answer)) : std::nullopt;
    }
    Input& input = step.inputs.emplace_back(Input::Kind::File, referenced_path(job.asset, request.name));
    const auto path = os::find_file(workspace_.root(), input.name);
    if (!path) return std::nullopt;
    // A file that can't be read matches no entry, and the run that follows says why.
    return input.digest = digest_of_file(join_path(workspace_.root(), *path), input.stamp).value_or(Digest{});
}

std::optional<Bytes> StepRunner::supply(Job& job, Step& step, const Request& request) const {
    if (request.kind == Request::Kind::OwnName) return to_bytes(step.name);
    if (request.kind == Request::Kind::Question) {
        Bytes answer = oracle_.answer(job.asset, job.target.platform, request.name);
        step.inputs.push_back({Input::Kind::Question, request.name, digest_of(answer)});
        return answer;
    }
    if (request.kind == Request::Kind::Program) {
        const Input& program = step.inputs.emplace_back(oracle_.program(request.name));
        return program.digest ? std::optional(serialize(*program.digest)) : std::nullopt;
    }
    if (request.kind == Request::Kind::Embed) {
        return embedder_.embedded_bytes(job, step.inputs.emplace_back(embed_input(job.asset, request)));
    }
    Input& input = step.inputs.emplace_back(Input::Kind::File, referenced_path(job.asset, request.name));
    const auto path = os::find_file(workspace_.root(), input.name);
    if (!path) return std::nullopt;
    const os::InputFile file(join_path(workspace_.root(), *path));
    input.stamp = file.stamp();
    return file.read_all();
}

void StepRunner::lay_out_children(Step& step) const {
    if (!step.result.children.empty()) refuse_deep_derivation(step.depth + 1);
    for (const auto& [name, action] : step.result.children) {
        const Compiler& compiler = compiler_for(compilers_, action.type);
        step.inputs.push_back({Input::Kind::Compiler, compiler.type, version_digest(compiler)});
        step.children.push_back(
            {.name = name.resolve(step.name),
             .action = {compiler.type, complete_settings(compiler.options, action.settings), action.inputs},
             .depth = step.depth + 1});
    }
}

} // namespace smelt::engine

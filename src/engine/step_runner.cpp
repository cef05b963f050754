#include "engine/step_runner.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "engine/questions.hpp"
#include "engine/timed.hpp"
#include "os/files.hpp"

namespace smelt::engine {
namespace {

/// Whoever asks for a result has the source, so a copy of that is neither stored nor sent.
std::vector<Digest> stored_blobs(const Job& job, const Result& result) {
    std::vector<Digest> digests = blobs_of(result);
    std::erase(digests, job.source.digest);
    return digests;
}

/// Under it, the store has what this step read last time, whatever its source and settings were.
Digest key_of_past_reads(const Job& job, const Step& step) {
    return digest_of(serialize(std::string("past reads"), job.asset.name, step.name, step.action.type));
}

std::vector<std::string> differences(const Step& step, const Result& one, const Result& other) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(one.products.size(), other.products.size()); ++i) {
        if (serialize(one.products[i]) != serialize(other.products[i]))
            names.push_back(one.products[i].name.resolve(step.name));
    }
    const auto rest = [](const Result& result) {
        return serialize(result.products.size(), result.children, result.requirements);
    };
    if (names.empty() && rest(one) != rest(other)) names.push_back(step.name);
    return names;
}

} // namespace

void StepRunner::run(Job& job, Step& step, Executor& executor) const {
    try {
        const Compiler& compiler =
            step.depth == 0 ? *job.recipe.compiler : compiler_for(options_.compilers, step.action.type);
        if (!compiler.runs_in_engine && !executor.accepts(compiler)) throw Declined{};
        Attempt attempt{job, step, compiler};
        step.inputs.clear();
        if (step.depth == 0) {
            const Timed timed(options_, "read", job.asset.source);
            attempt.inputs = reader_.read_source(job, executor.crew() != Crew::Lookout || compiler.runs_in_engine);
            step.action.inputs = {*job.source.digest};
        }
        attempt.key = digest_of(serialize(compiler.version, step.action));
        DirectExecutor direct;
        Executor& chosen = compiler.runs_in_engine ? direct : executor;
        if (job.force && options_.on_verified) {
            verify(attempt, chosen);
        } else {
            obtain(attempt, chosen);
        }

        // Children may run much later, and the store has what they need.
        if (step.depth == 0 && !step.result.children.empty()) job.at_hand.clear();
        step.children = children_of(step, step.result);
        for (const Step& child : step.children) {
            const Compiler& next = compiler_for(options_.compilers, child.action.type);
            step.inputs.push_back({Input::Kind::Compiler, next.type, version_digest(next)});
        }
    } catch (const std::exception&) {
        step.failure = current_failure();
        step.children.clear();
    }
}

void StepRunner::obtain(Attempt& attempt, Executor& executor) const {
    auto& [job, step, compiler, key, inputs] = attempt;
    if (!job.force && (restore(attempt) || download(attempt))) {
        if (step.depth == 0 && !inputs.empty()) job.at_hand[*job.source.digest] = std::move(inputs.front());
    } else if (workspace_.read_only() && !compiler.runs_in_engine) {
        step.ran = step.skipped = true;
    } else if (executor.crew() == Crew::Lookout) {
        throw Declined{};
    } else {
        Blobs blobs;
        CacheEntry entry = compile(attempt, executor, blobs);
        if (options_.remote.cache && !compiler.runs_in_engine) {
            keep(attempt, entry, std::move(blobs));
            options_.remote.cache->share(key, std::move(entry), stored_blobs(job, step.result), true);
        } else {
            keep(attempt, std::move(entry), std::move(blobs));
        }
    }
}

void StepRunner::verify(Attempt& attempt, Executor& executor) const {
    auto& [job, step, compiler, key, inputs] = attempt;
    Verified verified{job.asset.name, job.platform, compiler.type};
    verified.was_cached = restore(attempt) || download(attempt);
    Blobs blobs;
    if (!verified.was_cached) {
        Attempt first = attempt;
        CacheEntry entry = compile(first, executor, blobs);
        keep(attempt, std::move(entry), std::move(blobs));
    }
    Result expected = std::move(step.result);
    const CacheEntry again = compile(attempt, executor, blobs);
    verified.differences = differences(step, expected, again.result);
    for (const Read& read : again.reads) {
        if (read.request.kind == Request::Kind::Program) verified.programs.push_back(read.request.name);
    }
    step.result = std::move(expected);
    options_.on_verified(std::move(verified));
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

/// Given the same answers a compiler asks the same questions. So while an entry's reads match, the next one is what a
/// run would ask, and no asset gets embedded on the word of an outdated entry.
bool StepRunner::still_holds(Attempt& attempt, const CacheEntry& entry) const {
    attempt.step.inputs.clear();
    return std::ranges::all_of(entry.reads, [&](const Read& read) {
        const auto digest = reader_.look_again(attempt.job, attempt.step, read.request);
        return digest == read.digest;
    });
}

/// A child that is in a cache too needs no inputs, and a scene is larger than all that is made of it. One that isn't
/// finds them lost, and the job starts again.
std::vector<Digest> StepRunner::needed_blobs(const Job& job, const Result& result) const {
    Result needed{result.products};
    for (const Derived& child : result.children) {
        const Compiler* compiler = find_compiler(options_.compilers, child.action.type);
        if (job.force || job.has_lost_blobs || !compiler || compiler->runs_in_engine)
            needed.children.push_back({.action = {.inputs = child.action.inputs}});
    }
    return stored_blobs(job, needed);
}

bool StepRunner::restore(Attempt& attempt) const {
    const Store& store = workspace_.store();
    for (CacheEntry& entry : store.entries(attempt.key)) {
        if (!still_holds(attempt, entry)) continue;
        const std::vector<Digest> blobs = needed_blobs(attempt.job, entry.result);
        if (!(workspace_.read_only() ? store.has(blobs) : store.use(attempt.key, blobs))) continue;
        if (options_.remote.cache && !attempt.compiler.runs_in_engine && !options_.on_verified)
            options_.remote.cache->share(attempt.key, entry, stored_blobs(attempt.job, entry.result), false);
        attempt.step.result = std::move(entry.result);
        return true;
    }
    return false;
}

bool StepRunner::download(Attempt& attempt) const {
    TeamCache* const team = options_.remote.cache;
    Step& step = attempt.step;
    if (!team || attempt.compiler.runs_in_engine || step.is_looked_up) return false;
    const Timed timed(options_, "download", step.name);
    TeamCache::Offer offer = team->find(attempt.key);
    for (CacheEntry& entry : offer.entries) {
        try {
            if (!still_holds(attempt, entry)) continue;
        } catch (const Error&) {
            continue; // If the compiler really asks for that, the run will say what is wrong.
        }
        try {
            children_of(step, entry.result);
        } catch (const Error& error) {
            team->reject(error.what());
            return false;
        }
        std::vector<Digest> lacking = needed_blobs(attempt.job, entry.result);
        std::erase_if(lacking, [&](const Digest& digest) { return workspace_.store().has({&digest, 1}); });
        auto blobs = team->fetch(offer, lacking);
        if (!blobs) return false;
        step.result = entry.result;
        step.from_team_cache = true;
        keep(attempt, std::move(entry), std::move(*blobs));
        return true;
    }
    return false;
}

CacheEntry StepRunner::compile(Attempt& attempt, Executor& executor, Blobs& blobs) const {
    Job& job = attempt.job;
    Step& step = attempt.step;
    const bool is_on_farm = executor.crew() == Crew::Farm;
    const Timed timed(options_, is_on_farm ? std::string_view("farm") : attempt.compiler.type, step.name);
    if (step.depth > 0) {
        for (const Digest& digest : step.action.inputs) attempt.inputs.push_back(blob(job.source, digest));
    }
    if (is_on_farm) executor.expect(guess_answers(attempt));

    step.inputs.clear();
    std::vector<Read> reads;
    const auto supplier = [&](const Request& request) {
        auto bytes = reader_.supply(job, step, request);
        reads.push_back({request, bytes ? std::optional(digest_of(*bytes)) : std::nullopt});
        if (request.kind == Request::Kind::File || request.kind == Request::Kind::Embed)
            step.inputs.back().digest = reads.back().digest;
        return bytes;
    };
    Outcome outcome = executor.run(attempt.compiler, step.action, std::move(attempt.inputs), supplier);
    // A result that names a path outside the output is never kept.
    try {
        children_of(step, outcome.result);
    } catch (const Error& error) {
        executor.reject(error.what());
        throw;
    }
    step.seconds = timed.seconds();
    step.ran = !(attempt.compiler.internal && attempt.compiler.runs_in_engine) || attempt.compiler.only_checks;
    step.from_farm = is_on_farm;
    step.result = std::move(outcome.result);
    blobs = std::move(outcome.blobs);
    return {std::move(reads), step.result};
}

void StepRunner::keep(Attempt& attempt, CacheEntry entry, Blobs blobs) const {
    if (!workspace_.read_only()) {
        const Store& store = workspace_.store();
        for (const auto& [digest, bytes] : blobs) {
            if (digest != attempt.job.source.digest) store.add_blob(digest, bytes);
        }
        if (options_.remote.make_farm_executor && !entry.reads.empty())
            store.add_entry(key_of_past_reads(attempt.job, attempt.step), {entry.reads});
        store.add_entry(attempt.key, std::move(entry));
    }
    if (attempt.step.depth == 0) {
        attempt.job.at_hand = std::move(blobs);
    } else if (attempt.step.from_team_cache && attempt.step.result.children.empty()) {
        // Its siblings are as quick, so the job will soon publish.
        const std::lock_guard lock(attempt.job.at_hand_mutex);
        attempt.job.at_hand.merge(blobs);
    }
}

/// Nothing here counts as read, and no asset is built for a guess.
Answers StepRunner::guess_answers(const Attempt& attempt) const {
    const std::vector<CacheEntry> past = workspace_.store().entries(key_of_past_reads(attempt.job, attempt.step));
    std::vector<Read> reads = past.empty() ? std::vector<Read>() : past.front().reads;
    reads.push_back({make_question(topic::source_extensions, "")});

    Answers answers;
    Step unrecorded{.name = attempt.step.name};
    for (const auto& [request, digest] : reads) {
        try {
            const bool is_embed = request.kind == Request::Kind::Embed;
            auto answer = !is_embed ? reader_.supply(attempt.job, unrecorded, request)
                          : digest  ? workspace_.store().blob(*digest)
                                    : std::nullopt;
            if (answer || !is_embed) answers[request] = std::move(answer);
        } catch (const Error&) {
            break; // The run will meet it again, if it still asks.
        }
    }
    return answers;
}

/// Throws Error for a result that can't be used: one with a name that leads outside the output, say.
std::vector<Step> StepRunner::children_of(const Step& step, const Result& result) const {
    for (const Emitted& product : result.products) product.name.resolve(step.name);
    if (!result.children.empty()) refuse_deep_derivation(step.depth + 1);
    std::vector<Step> children;
    children.reserve(result.children.size());
    for (const auto& [name, action] : result.children) {
        const Compiler& compiler = compiler_for(options_.compilers, action.type);
        children.push_back(
            {.name = name.resolve(step.name),
             .action = {compiler.type, complete_settings(compiler.options, action.settings), action.inputs},
             .depth = step.depth + 1});
    }
    return children;
}

} // namespace smelt::engine

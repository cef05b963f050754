#include "remote/farm/executor.hpp"

#include "base/serial.hpp"
#include "engine/store.hpp"
#include "remote/farm/farm.hpp"
#include "remote/farm/order.hpp"

#include <fmt/core.h>

namespace smelt::remote {
namespace {

using engine::Declined;
using engine::Request;

/// Each discovered input costs a run. Past this many, a local one is quicker.
constexpr int most_runs = 64;

/// On one core. Zero if the compiler can't tell.
Seconds expected_time(const engine::Compiler& compiler, const engine::Action& action,
                      std::span<const Bytes> inputs) try {
    if (!compiler.estimate || inputs.empty()) return {};
    const ByteView source = inputs.front();
    const auto read_at = [&](std::uint64_t at, std::size_t size) {
        const ByteView rest = source.subspan(std::min<std::uint64_t>(at, source.size()));
        const ByteView piece = rest.first(std::min(size, rest.size()));
        return Bytes(piece.begin(), piece.end());
    };
    return Seconds(compiler.estimate(action.settings, source.size(), read_at).seconds);
} catch (const Error&) {
    return {};
}

/// What a farm's run is given, and which of the answers are more than guesses.
class Dossier {
public:
    Dossier(const engine::Action& action, std::vector<Bytes> inputs, engine::Answers guesses)
        : inputs_(std::move(inputs)) {
        for (std::size_t i = 0; i < inputs_.size(); ++i)
            input_blobs_.push_back({{action.inputs[i], inputs_[i].size()}, inputs_[i]});
        for (auto& guess : guesses) answers_.emplace(guess.first, std::move(guess.second));
    }

    /// The order is written into `text`, which the files point into.
    std::map<std::string, Blob> files(Order order, Bytes& text) const {
        std::map<std::string, Blob> files;
        for (const Blob& blob : input_blobs_) files[blob.id.digest.hex()] = blob;
        for (const auto& [request, answer] : answers_) {
            order.answers.push_back({request, answer.digest});
            if (answer.digest) files[answer.digest->hex()] = {{*answer.digest, answer.bytes->size()}, *answer.bytes};
        }
        text = serialize(order);
        files[order_file] = blob_of(text);
        return files;
    }

    /// Asks the supplier what the compiler asked, as far as the compiler had the true answers. Returns whether it had
    /// them all. So the supplier hears just what it would from a local run.
    bool confirm(std::span<const Request> requests, const engine::Supplier& supplier) {
        for (const Request& request : requests) {
            const auto given = answers_.find(request);
            if (given != answers_.end() && given->second.is_true) continue;
            Answer truth(supplier(request));
            truth.is_true = true;
            const bool was_right = given != answers_.end() && given->second.digest == truth.digest;
            answers_.insert_or_assign(request, std::move(truth));
            if (!was_right) return false;
        }
        return true;
    }

private:
    struct Answer {
        explicit Answer(std::optional<Bytes> given)
            : bytes(std::move(given)), digest(bytes ? std::optional(digest_of(*bytes)) : std::nullopt) {}

        std::optional<Bytes> bytes;
        std::optional<Digest> digest;
        bool is_true = false;
    };

    std::vector<Bytes> inputs_;
    std::vector<Blob> input_blobs_;
    std::map<Request, Answer> answers_;
};

class FarmExecutor final : public engine::Executor {
public:
    explicit FarmExecutor(Farm& farm) : farm_(farm) {}

    engine::Outcome run(const engine::Compiler& compiler, const engine::Action& action, std::vector<Bytes> inputs,
                        const engine::Supplier& supplier) override try {
        const auto watch =
            std::bind_front(&FarmExecutor::look, this, Clock::now(), expected_time(compiler, action, inputs));
        Dossier dossier(action, std::move(inputs), std::exchange(guesses_, {}));
        for (int runs = 0; runs < most_runs; ++runs) {
            Bytes order;
            Verdict verdict =
                read_verdict(farm_.run(dossier.files({compiler.version, action}, order), watch), compiler);
            if (dossier.confirm(verdict.requests, supplier) && verdict.result)
                return {std::move(*verdict.result), std::move(verdict.blobs)};
        }
        throw Declined{};
    } catch (const Trouble& trouble) {
        farm_.health.suffer(trouble);
        throw Declined{};
    }

    engine::Crew crew() const override { return engine::Crew::Farm; }
    bool accepts(const engine::Compiler& compiler) const override {
        return !compiler.definition && farm_.takes(compiler.type);
    }

    void expect(engine::Answers&& guesses) override {
        guesses_ = std::move(guesses);
        std::erase_if(guesses_, [](const auto& guess) { return guess.first.kind == Request::Kind::Program; });
    }

    void reject(const std::string& why) override {
        farm_.health.suffer({Trouble::Kind::Damaged, why});
        throw Declined{};
    }

    void set_batching(bool on) override {
        is_batching_ = on;
        is_batch_late_ = false;
    }

    void set_threads(int threads) override { has_idle_core_ = threads > 0 && farm_.settings.uses_local_cores; }
    void cancel() override { is_cancelled_ = true; }
    void resume() override { is_cancelled_ = false; }

private:
    /// An action that is late goes to a local core that has nothing else to do.
    void look(Clock::time_point start, Seconds expected, bool is_queued) {
        if (is_cancelled_) throw Error("it was cancelled");
        const Seconds patience = farm_.settings.server.timeout / 2 + (is_queued ? Seconds() : 2 * expected);
        if (!is_batch_late_ && (!has_idle_core_ || Clock::now() < start + patience)) return;
        is_batch_late_ = is_batching_;
        throw Declined{};
    }

    Verdict read_verdict(const Farm::Ending& ending, const engine::Compiler& compiler) {
        if (ending.exit_code == exit_other_version) {
            farm_.never_send(compiler.type);
            farm_.health.warn(fmt::format("has another version of the {} compiler, so that runs here", compiler.type));
        }
        // A signal may be this action's own doing, as a crash or too much memory.
        const bool is_about_action = ending.exit_code == exit_other_version ||
                                     ending.exit_code == exit_compiler_failed || ending.exit_code > 128 ||
                                     ending.exit_code < 0;
        if (is_about_action) throw Declined{};
        if (ending.exit_code != 0)
            throw Trouble{Trouble::Kind::Lasting, fmt::format("Smelt doesn't run there (status {}): {}",
                                                              ending.exit_code, as_text(ending.output))};

        Verdict verdict = checked(ending.output);
        // It is about to start a program of this machine.
        if (!verdict.requests.empty() && verdict.requests.back().kind == Request::Kind::Program) {
            farm_.never_send(compiler.type);
            throw Declined{};
        }
        return verdict;
    }

    static Verdict checked(ByteView bytes) try {
        auto verdict = deserialize<Verdict>(bytes);
        const engine::Result& result = verdict.result.value_or(engine::Result());
        for (const Digest& digest : blobs_of(result)) {
            if (!verdict.blobs.contains(digest)) throw Error("it lacks a blob");
        }
        for (const auto& [digest, blob] : verdict.blobs) {
            if (digest_of(blob) != digest) throw Error("a blob doesn't match its digest");
        }
        return verdict;
    } catch (const Error& error) {
        throw Trouble{Trouble::Kind::Damaged, error.what()};
    }

    Farm& farm_;
    engine::Answers guesses_;
    std::atomic<bool> is_cancelled_ = false;
    std::atomic<bool> has_idle_core_ = false;
    bool is_batching_ = false;
    /// An asset's other platforms follow the first, and don't each wait as long again.
    bool is_batch_late_ = false;
};

} // namespace

std::unique_ptr<engine::Executor> make_farm_executor(Farm& farm) {
    return std::make_unique<FarmExecutor>(farm);
}

} // namespace smelt::remote

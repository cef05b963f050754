#include "engine/step_reader.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "engine/from_root.hpp"
#include "os/folders.hpp"

namespace smelt::engine {
namespace {

Input embed_input(const Asset& from, const Request& request) {
    return {.kind = Input::Kind::Embed, .name = referenced_name(from, request.name), .part = request.part};
}

} // namespace

std::vector<Bytes> StepReader::read_source(Job& job, bool keeps_bytes) const {
    job.source = {.name = job.asset.source};
    if (const auto& problem = job.asset.problem) {
        const auto& [file, line] = problem->place;
        throw Error(Place{from_root(file), line}, problem->message);
    }
    const std::string path = join_path(workspace_.root(), job.asset.source);
    if (!keeps_bytes) job.source.digest = digest_of_file(path, job.source.stamp);
    if (job.source.digest) return {};
    const os::InputFile file(path);
    std::vector<Bytes> inputs;
    // The digest is of the very bytes that the compiler gets, and the stamp is from before they were read. However
    // the file changes meanwhile, the record can only be too old, never too new.
    job.source.digest = digest_of(inputs.emplace_back(file.read_all()));
    job.source.stamp = file.stamp();
    return inputs;
}

std::optional<Digest> StepReader::look_again(Job& job, Step& step, const Request& request) const {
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

std::optional<Bytes> StepReader::supply(Job& job, Step& step, const Request& request) const {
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

} // namespace smelt::engine

#include "engine/cost.hpp"

#include "base/paths.hpp"

namespace smelt::engine {
namespace {

/// What copying a file takes.
constexpr double seconds_per_file = 1e-4;
constexpr double bytes_per_second = 5e8;

/// A compiler that makes no guess of its own is taken to be this much slower and hungrier than a copy.
constexpr double time_beyond_copy = 20;
constexpr std::uint64_t memory_beyond_copy = 4;

Cost estimate_for_file(const Compiler& compiler, const Settings& settings, const std::string& path) {
    const std::uint64_t size = os::stamp_of(path).value_or(os::FileStamp{}).size;
    const Cost copy{seconds_per_file + static_cast<double>(size) / bytes_per_second, size};
    if (compiler.runs_in_engine) return copy;
    if (!compiler.estimate) return {copy.seconds * time_beyond_copy, copy.memory * memory_beyond_copy};
    try {
        const os::InputFile file(path);
        return compiler.estimate(settings, size, std::bind_front(&os::InputFile::read_at, &file));
    } catch (const Error&) {
        return copy; // The run will say what is wrong, and quickly.
    }
}

} // namespace

Cost estimate_cost(const Workspace& workspace, const Job& job) {
    const Compiler& compiler = *job.recipe.compiler;
    Cost cost = estimate_for_file(compiler, job.recipe.settings, join_path(workspace.root(), job.asset.source));
    if (!compiler.estimate && !compiler.runs_in_engine && job.record.seconds > 0) cost.seconds = job.record.seconds;
    return cost;
}

Cost estimate_cost(const Workspace& workspace, Compilers compilers, const Job& job, const Step& step) {
    if (step.action.inputs.empty()) return {};
    const Digest& input = step.action.inputs.front();
    const std::string path =
        input == job.source.digest ? join_path(workspace.root(), job.source.name) : workspace.store().blob_path(input);
    return estimate_for_file(compiler_for(compilers, step.action.type), step.action.settings, path);
}

} // namespace smelt::engine

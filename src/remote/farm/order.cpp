#include "remote/farm/order.hpp"

#include "base/parallel.hpp"
#include "base/serial.hpp"
#include "engine/executor.hpp"
#include "os/files.hpp"

#include <algorithm>
#include <cstdio>

namespace smelt::remote {
namespace {

/// No std::exception, so that compilers let it pass.
struct Unanswered {};

Verdict run(const engine::Compiler& compiler, const Order& order) {
    Verdict verdict;
    const auto supply = [&](const engine::Request& request) -> std::optional<Bytes> {
        verdict.requests.push_back(request);
        const auto answer = std::ranges::lower_bound(order.answers, request, {}, &engine::Read::request);
        if (answer == order.answers.end() || answer->request != request) throw Unanswered{};
        return answer->digest ? std::optional(os::read_file(answer->digest->hex())) : std::nullopt;
    };
    std::vector<Bytes> inputs;
    inputs.reserve(order.action.inputs.size());
    for (const Digest& digest : order.action.inputs) inputs.push_back(os::read_file(digest.hex()));
    try {
        engine::Outcome outcome = engine::DirectExecutor().run(compiler, order.action, std::move(inputs), supply);
        verdict.result = std::move(outcome.result);
        verdict.blobs = std::move(outcome.blobs);
    } catch (const Unanswered&) {
        verdict.result.reset();
    }
    return verdict;
}

} // namespace

int serve_order(engine::Compilers compilers) try {
    // A farm counts each action as one core.
    const ThreadLimit limit(1);
    const auto order = deserialize<Order>(os::read_file(order_file));
    const engine::Compiler* compiler = find_compiler(compilers, order.action.type);
    if (!compiler || compiler->version != order.compiler_version) return exit_other_version;
    os::write_file(verdict_file, serialize(run(*compiler, order)));
    return 0;
} catch (const std::exception&) {
    std::fputs(current_failure().message.c_str(), stderr);
    return exit_compiler_failed;
}

} // namespace smelt::remote

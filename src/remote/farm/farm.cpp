#include "remote/farm/farm.hpp"

#include "os/files.hpp"
#include "os/interrupt.hpp"
#include "remote/farm/order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace smelt::remote {
namespace {

using Kind = Trouble::Kind;
using namespace std::chrono_literals;

constexpr const char* worker_file = "smelt";
constexpr Seconds between_looks = 50ms;

/// A google.longrunning.Operation.
struct Operation {
    void update(ByteView message) {
        constexpr std::uint64_t queued = 2, executing = 3;
        const Fields fields(message);
        if (name.empty()) name = fields.text(1);
        const std::uint64_t stage = fields.inner(2).inner(2).number(1);
        is_queued = stage == queued;
        is_taken = stage == executing;
        is_done = fields.number(3) != 0;
        const Fields response = fields.inner(5).inner(2);
        status = Status::read(fields.bytes(4).empty() ? response.inner(3) : fields.inner(4));
        if (is_done) result = ActionResult::read(response.bytes(1));
    }

    std::string name;
    bool is_queued = false;
    bool is_taken = false;
    bool is_done = false;
    Status status;
    ActionResult result;
};

/// Whether an operation outlives the stream that told of it. Proxies cut one that has been silent for a while.
bool can_rejoin(const Status& ending, Seconds lasted) {
    return ending.code == Code::Ok || (ending.may_pass() && lasted > 500ms);
}

} // namespace

Farm::Farm(FarmSettings given, std::shared_ptr<GrpcLink> link)
    : settings(std::move(given)), link_(std::move(link)), storage_(make_grpc_storage(link_)) {}

bool Farm::takes(const std::string& type) {
    const std::lock_guard lock(mutex_);
    return health.is_up() && !unfit_types_.contains(type);
}

void Farm::never_send(const std::string& type) {
    const std::lock_guard lock(mutex_);
    unfit_types_.insert(type);
}

Bytes Farm::capabilities() {
    auto [status, response] =
        link_->call(remote_method("Capabilities/GetCapabilities"), Message().add(1, settings.server.instance));
    status.check();
    return std::move(response);
}

/// One thread does it while the others wait, so that the worker is sent once.
std::shared_ptr<const Farm::Common> Farm::greet() {
    const std::lock_guard lock(greeting_);
    if (common_) return common_;
    if (!health.is_up()) throw Trouble{};
    try {
        const Bytes abilities = health.with_retries([&] { return capabilities(); });
        if (Fields(abilities).inner(2).number(2) == 0)
            throw Trouble{Kind::Lasting, "it is a cache, and executes nothing"};
        const Fields newest = Fields(abilities).inner(5);
        const Command command{
            {settings.worker.empty() ? std::string("./") + worker_file : settings.worker, std::string(farm_word)},
            {{"PATH", "/usr/local/bin:/usr/bin:/bin"}},
            verdict_file,
            std::pair(newest.number(1), newest.number(2)) >= std::pair<std::uint64_t, std::uint64_t>(2, 1),
            settings.properties};
        Common common{command.write(), settings.worker.empty() ? os::read_file(os::own_executable()) : Bytes()};
        const Blob worker = blob_of(common.worker);
        common.worker_id = worker.id;
        if (settings.worker.empty()) health.with_retries([&] { upload({&worker, 1}); });
        return common_ = std::make_shared<const Common>(std::move(common));
    } catch (const Trouble& trouble) {
        health.suffer({Kind::Lasting, trouble.what});
        throw;
    }
}

Farm::Ending Farm::run(const std::map<std::string, Blob>& files, const Watcher& watch) {
    const std::shared_ptr<const Common> common = greet();
    std::map<std::string, InputFile> inputs;
    std::vector<Blob> blobs{blob_of(common->command)};
    for (const auto& [name, blob] : files) inputs[name] = {blobs.emplace_back(blob).id};
    if (!common->worker.empty()) inputs[worker_file] = {blobs.emplace_back(common->worker_id, common->worker).id, true};
    const Bytes directory = write_directory(inputs);
    // Servers refuse a timeout above their own limit, so the usual one is left to them.
    const auto timeout = settings.action_timeout < FarmSettings().action_timeout
                             ? std::chrono::ceil<std::chrono::seconds>(settings.action_timeout)
                             : 0s;
    const Bytes action = write_action(blobs.front().id, blob_of(directory).id, timeout, settings.properties);
    blobs.insert(blobs.end(), {blob_of(directory), blob_of(action)});

    return health.with_retries([&] {
        watch(false);
        // Not every server looks in its cache by itself.
        const auto known = storage_->result_of(blobs.back().id);
        auto ending = known ? collect(ActionResult::read(*known)) : std::nullopt;
        if (ending && ending->exit_code == 0) return std::move(*ending);

        upload(blobs);
        ending = collect(execute(blobs.back().id, watch));
        if (!ending) throw Trouble{Kind::Passing, "it loses its results"};
        return std::move(*ending);
    });
}

void Farm::upload(std::span<const Blob> blobs) {
    std::vector<BlobId> ids(blobs.size());
    std::ranges::transform(blobs, ids.begin(), &Blob::id);
    const std::vector<BlobId> listed = storage_->missing(ids);
    std::set<BlobId> absent(listed.begin(), listed.end());
    std::vector<Blob> needed;
    std::ranges::copy_if(blobs, std::back_inserter(needed),
                         [&](const Blob& blob) { return absent.erase(blob.id) > 0; });
    storage_->put(needed);
    for (const Blob& blob : needed) uploaded_bytes += blob.id.size;
}

ActionResult Farm::execute(const BlobId& action, const Watcher& watch) {
    ++executions;
    Operation operation;
    std::optional<GrpcCall> call(std::in_place, link_->open(), remote_method("Execution/Execute"),
                                 settings.server.timeout);
    call->send(Message().add(1, settings.server.instance).add_number(3, true).add(6, action));
    try {
        const auto start = Clock::now();
        for (auto heard = start, called = start, queued = start; !operation.is_done;) {
            watch(operation.is_queued);
            if (!health.is_up()) throw Trouble{};
            if (operation.is_queued) queued = Clock::now();
            if (operation.is_taken) served_at_ = Clock::now();
            if (operation.is_queued && Clock::now() > std::max(start, served_at_.load()) + settings.queue_timeout)
                throw Trouble{Kind::Lasting,
                              fmt::format("no worker took an action in {} s", settings.queue_timeout.count())};
            if (Clock::now() > queued + settings.queue_timeout + settings.action_timeout)
                throw Trouble{Kind::Lasting, "an action ran past the time limit"};
            if (!call->has_news(between_looks)) {
                // Silence is normal while an action runs, so only another call can tell whether the server lives.
                if (Clock::now() > heard + settings.server.timeout) capabilities(), heard = Clock::now();
            } else if (const auto message = call->receive()) {
                operation.update(*message);
                heard = Clock::now();
            } else if (!operation.name.empty() && can_rejoin(call->status, Clock::now() - called)) {
                std::this_thread::sleep_for(between_looks);
                called = Clock::now();
                call.emplace(link_->open(), remote_method("Execution/WaitExecution"), settings.server.timeout);
                call->send(Message().add(1, operation.name));
            } else {
                operation.status = call->status.code == Code::Ok ? Status{Code::Unknown, "no result"} : call->status;
                break;
            }
        }
    } catch (...) {
        cancel(operation.name);
        throw;
    }
    if (operation.is_done) served_at_ = Clock::now();
    // The specification has the first for a missing input, and Bazel's own worker the second.
    const Code code = operation.status.code;
    if (code == Code::FailedPrecondition || code == Code::NotFound)
        throw Trouble{Kind::Passing, "it lacks an input or a worker: " + operation.status.message};
    if (code == Code::DeadlineExceeded) return ActionResult{.exit_code = exit_compiler_failed};
    operation.status.check();
    return std::move(operation.result);
}

/// Hanging up is enough for some servers. Others would go on, for whoever asks next.
void Farm::cancel(const std::string& operation) try {
    constexpr Seconds patience = 500ms;
    if (operation.empty()) return;
    GrpcCall call(link_->open(), "/google.longrunning.Operations/CancelOperation", patience);
    call.ignore_interrupts();
    call.send(Message().add(1, operation));
    call.receive();
} catch (const Trouble&) {
    return;
}

/// Nothing if the verdict has been lost.
std::optional<Farm::Ending> Farm::collect(const ActionResult& result) {
    constexpr std::uint64_t longest_errors = 1 << 20;
    if (result.exit_code != 0) {
        const bool is_apart = result.errors_blob && result.errors_blob->size < longest_errors;
        return Ending{result.exit_code,
                      is_apart ? storage_->get(*result.errors_blob).value_or(Bytes()) : to_bytes(result.errors)};
    }
    if (!result.files.contains(verdict_file)) throw Trouble{Kind::Damaged, "it has no output"};
    auto verdict = storage_->get(result.files.at(verdict_file));
    if (!verdict) return std::nullopt;
    downloaded_bytes += verdict->size();
    return Ending{0, std::move(*verdict)};
}

} // namespace smelt::remote

#include "engine/context.hpp"

#include "base/serial.hpp"
#include "engine/questions.hpp"

#include <utility>

namespace smelt::engine {

Outcome Context::run(const std::function<void(Context&)>& compile, const Action& action, std::vector<Bytes> inputs,
                     const Supplier& supplier, Conditions conditions) {
    Context context(action, std::move(inputs), supplier, conditions);
    compile(context);
    return std::move(context.outcome_);
}

ByteView Context::source() const {
    return inputs_.empty() ? ByteView() : inputs_.front();
}

Bytes Context::take_source() {
    return inputs_.empty() ? Bytes() : std::exchange(inputs_.front(), {});
}

std::optional<ByteView> Context::read(std::string path) {
    return request({Request::Kind::File, std::move(path)});
}

bool Context::depend_on_program(std::string name) {
    return request({Request::Kind::Program, std::move(name)}).has_value();
}

std::string Context::ask(std::string_view topic, std::string_view subject) {
    return read_answer(request(make_question(topic, subject)).value());
}

std::chrono::steady_clock::time_point Context::deadline() const {
    return start_ + std::chrono::duration_cast<std::chrono::steady_clock::duration>(conditions_.time_limit);
}

ByteView Context::embed(std::string asset, std::string product) {
    return request({Request::Kind::Embed, std::move(asset), std::move(product)}).value();
}

std::vector<std::string> Context::products_of(std::string asset) {
    return deserialize<std::vector<std::string>>(embed(std::move(asset), std::string(product_names)));
}

std::string_view Context::name() {
    return as_text(request({Request::Kind::OwnName}).value());
}

void Context::emit(NamePattern name, Bytes bytes) {
    outcome_.result.products.push_back({std::move(name), keep(std::move(bytes))});
}

void Context::derive(std::string type, Settings settings, std::vector<Bytes> blobs, NamePattern name) {
    Action child{std::move(type), std::move(settings)};
    for (Bytes& blob : blobs) child.inputs.push_back(keep(std::move(blob)));
    outcome_.result.children.push_back({std::move(name), std::move(child)});
}

void Context::require(std::string asset) {
    outcome_.result.requirements.push_back(std::move(asset));
}

void Context::warn(std::string message, Place place) {
    outcome_.result.warnings.push_back({Severity::Warning, std::move(place), std::move(message)});
}

void Context::note(std::string text) {
    outcome_.result.notes.push_back(std::move(text));
}

const std::optional<Bytes>& Context::request(Request request) {
    // Asking twice gives the same bytes, whatever happens to the file in between.
    if (const auto found = answers_.find(request); found != answers_.end()) return found->second;
    auto answer = supplier_(request);
    return answers_.emplace(std::move(request), std::move(answer)).first->second;
}

Digest Context::keep(Bytes bytes) {
    const Digest digest = digest_of(bytes);
    outcome_.blobs.emplace(digest, std::move(bytes));
    return digest;
}

} // namespace smelt::engine

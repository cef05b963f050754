#include "engine/questions.hpp"

#include "base/serial.hpp"

namespace smelt::engine {

using Answer = std::variant<std::string, Diagnostic>;

Request make_question(std::string_view topic, std::string_view subject) {
    return {Request::Kind::Question, std::string(topic) + ':' + std::string(subject)};
}

std::pair<std::string_view, std::string_view> split_question(std::string_view name) {
    const auto colon = name.find(':');
    return {name.substr(0, colon), name.substr(colon + 1)};
}

Bytes write_answer(const std::function<std::string()>& answer) {
    try {
        return serialize(Answer(answer()));
    } catch (const Error& error) {
        return serialize(Answer(error.diagnostic()));
    }
}

std::string read_answer(ByteView bytes) {
    auto answer = deserialize<Answer>(bytes);
    if (const auto* failure = std::get_if<Diagnostic>(&answer)) throw Error(failure->place, failure->message);
    return std::get<std::string>(std::move(answer));
}

} // namespace smelt::engine

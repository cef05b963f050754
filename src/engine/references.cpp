#include "engine/references.hpp"

#include "base/serial.hpp"

namespace smelt::engine {

// It shows in the reason for a rebuild, as in "texture 'rock.png' as normal".
std::string Wanted::to_subject() const {
    return type + " '" + name + (preset.empty() ? "'" : "' as " + preset);
}

Wanted Wanted::from_subject(std::string_view subject) {
    constexpr std::string_view before_preset = "' as ";
    const auto start = subject.find('\'') + 1;
    const auto end = subject.ends_with('\'') ? subject.size() - 1 : subject.rfind(before_preset);
    return {std::string(subject.substr(0, subject.find(' '))),
            std::string(subject.substr(std::min(end + before_preset.size(), subject.size()))),
            std::string(subject.substr(start, end - start))};
}

Reference find_reference(Context& context, const Wanted& wanted) {
    return deserialize<Reference>(as_bytes(context.ask(topic::reference, wanted.to_subject())));
}

std::optional<Reference> look_for(Context& context, const Wanted& wanted) {
    const std::string answer = context.ask(topic::optional_reference, wanted.to_subject());
    return answer.empty() ? std::nullopt : std::optional(deserialize<Reference>(as_bytes(answer)));
}

std::optional<Settings> settings_of_part(Context& context, const Wanted& part) {
    return deserialize<std::optional<Settings>>(as_bytes(context.ask(topic::part_settings, part.to_subject())));
}

std::vector<std::string> list_assets(Context& context, const std::string& type, const std::string& folder) {
    const std::string answer = context.ask(topic::assets_in_folder, Wanted{type, "", folder}.to_subject());
    return deserialize<std::vector<std::string>>(as_bytes(answer));
}

} // namespace smelt::engine

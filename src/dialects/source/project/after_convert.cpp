#include "dialects/source/project/after_convert.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "os/process.hpp"
#include "os/program.hpp"
#include "script/tool/messages.hpp"
#include "script/tool/tokens.hpp"

#include <fmt/core.h>

namespace smelt::source {
namespace {

/// It only has to pass a word to the game, and builds wait for it.
constexpr std::chrono::seconds time_limit(30);

/// As the game's console takes it: "rock/moss" and "models/props/box.mdl".
std::string console_name(const Conversion& conversion) {
    constexpr std::string_view materials = "materials/";
    const std::string& file = conversion.game_file;
    return fold_case(file).starts_with(materials) ? std::string(without_extension(file.substr(materials.size())))
                                                  : file;
}

/// Returns how it failed, or nothing. Throws Error if further runs would fare no better.
std::string run(Command command, const os::ScratchFolder& scratch) {
    const std::string line = join(command, " ");
    const auto program = os::find_program("", command.front());
    if (!program) throw Error(fmt::format("can't find the program '{}'", command.front()));
    command.front() = *program;

    script::Messages said;
    const auto keep = [&](std::string_view text) { said.add(text); };
    const os::Ending ending = os::run_program(
        {std::move(command), scratch.path(), std::chrono::steady_clock::now() + time_limit, keep, keep}, scratch);
    if (ending.kind == os::Ending::Kind::Exited && ending.number == 0) return {};
    std::string failure =
        fmt::format("'{}' {}{}{}", line, to_string(ending), said.text().empty() ? "" : "\n", said.text());
    if (ending.kind == os::Ending::Kind::TimedOut) throw Error(failure);
    return failure;
}

} // namespace

Command fill_in(const Command& command, const Conversion& conversion) {
    const auto variable = [](std::string_view name) {
        return os::environment_variable(std::string(name).c_str()).value_or(fmt::format("%{}%", name));
    };
    const script::Tokens tokens{.values = {{"Name", console_name(conversion)},
                                           {"Type", conversion.type},
                                           {"Mod", conversion.mod},
                                           {"Output", conversion.path}},
                                .environment = variable};
    Command words;
    words.reserve(command.size());
    for (const std::string& word : command) words.push_back(expand_argument(word, tokens));
    return words;
}

std::optional<Diagnostic> run_after_convert(const ProjectOptions& options, std::span<const Conversion> conversions) {
    std::optional<os::ScratchFolder> scratch;
    std::vector<std::string> failures;
    try {
        for (const Conversion& conversion : conversions) {
            const auto command = options.after_convert.find(conversion.type);
            if (command == options.after_convert.end()) continue;
            if (!scratch) scratch.emplace();
            std::string failure = run(fill_in(command->second, conversion), *scratch);
            if (!failure.empty()) failures.push_back(std::move(failure));
        }
    } catch (const Error& error) {
        failures.emplace_back(error.what());
    } catch (const os::Interrupted&) {
        return std::nullopt;
    }
    if (failures.empty()) return std::nullopt;
    const std::string times = failures.size() > 1 ? fmt::format(" {} times", failures.size()) : "";
    return Diagnostic{Severity::Warning,
                      {std::string(project::project_file_name)},
                      fmt::format("`after_convert` failed{}: {}", times, failures.back())};
}

} // namespace smelt::source

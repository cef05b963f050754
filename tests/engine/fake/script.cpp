#include "script.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "engine/context.hpp"
#include "engine/questions.hpp"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <thread>

namespace smelt::test {
namespace {

using engine::NamePattern;

std::pair<std::string, std::string> first_word_and_rest(std::string_view line) {
    const auto space = std::min(line.find(' '), line.size());
    return {std::string(line.substr(0, space)), std::string(trim(line.substr(space)))};
}

void misbehave(const std::string& command, std::string& text) {
    if (command == "pid") text += std::to_string(getpid());
    if (command == "crash") std::raise(SIGSEGV);
    if (command == "hang") pause();
    if (command == "hog") text += std::string(std::size_t{1} << 30, 'x');
    if (command == "meet") {
        std::atomic<int> arrived = 0;
        parallel_for(2, 1, [&](std::size_t, std::size_t) {
            for (++arrived; arrived < 2;) std::this_thread::yield();
        });
    }
}

void run_script(engine::Context& context, const std::function<void(const std::string&)>& on_run) {
    std::string text;
    for (const auto line : split(as_text(context.source()), '\n')) {
        const auto [command, argument] = first_word_and_rest(line);
        if (command == "tag" && on_run) on_run(argument);
        if (command == "say") text += argument;
        if (command == "read") text += as_text(context.read(argument).value_or(as_bytes("absent")));
        if (command == "embed") text += as_text(context.embed(argument));
        if (command == "name") text += context.name();
        if (command == "env") text += context.ask(engine::topic::environment, argument);
        if (command == "program") context.depend_on_program(argument);
        if (command == "require") context.require(argument);
        if (command == "emit") context.emit(NamePattern::in_folder(argument), to_bytes(text));
        if (command == "warn") context.warn(argument, {.line = 7});
        if (command == "fail") throw Error(argument);
        if (command == "count" && context.batch_memory()) {
            auto& count = context.batch_memory()->try_emplace("count", 0).first->second;
            text += std::to_string(std::any_cast<int&>(count)++);
        }
        if (command == "derive") {
            auto [name, commands] = first_word_and_rest(argument);
            std::ranges::replace(commands, ';', '\n');
            context.derive("part", {}, {to_bytes(commands)}, NamePattern::after_stem('/' + name + ".part"));
        }
        misbehave(command, text);
    }
    context.emit(NamePattern::after_stem(".out"), to_bytes(text + context.settings().text("suffix")));
}

} // namespace

engine::Compiler script_compiler(std::string type, std::function<void(const std::string&)> on_run) {
    return {.type = std::move(type),
            .version = "1",
            .options = {{"suffix", ""}},
            .compile = [on_run = std::move(on_run)](engine::Context& context) { run_script(context, on_run); }};
}

} // namespace smelt::test

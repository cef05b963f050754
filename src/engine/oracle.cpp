#include "engine/oracle.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "engine/freshness.hpp"
#include "engine/questions.hpp"
#include "engine/spelling.hpp"
#include "os/folders.hpp"
#include "os/process.hpp"

#include <fmt/core.h>

namespace smelt::engine {
namespace {

std::string last_two_extensions(std::string_view path) {
    return fold_case(std::string(extension_of(without_extension(path))) + std::string(extension_of(path)));
}

} // namespace

Bytes Oracle::answer(const Asset& asset, std::size_t platform, std::string_view question) const {
    return write_answer([&] { return answer_text(asset, platform, question); });
}

std::string Oracle::answer_text(const Asset& asset, std::size_t platform, std::string_view question) const {
    const auto [about, subject] = split_question(question);
    if (about == topic::environment) return os::environment_variable(std::string(subject).c_str()).value_or("");
    if (about == topic::platform) return catalog_.platforms[platform];
    if (about == topic::source_path) return asset.source;
    if (about == topic::spelling) return os::find_file(root_, std::string(subject)).value_or("");
    if (about == topic::source_extensions) return last_two_extensions(asset.source);
    if (about == topic::compiler_version) return compiler_for(compilers_, subject).version;

    const auto answerer = catalog_.answerers.find(about);
    if (answerer == catalog_.answerers.end()) throw Error(fmt::format("finding the {} needs a project", about));
    return answerer->second(asset, platform, subject);
}

Input Oracle::program(const std::string& name) {
    const std::lock_guard lock(mutex_);
    Input& known = programs_.try_emplace(name, Input{Input::Kind::Program, name}).first->second;
    return known = look_at(known);
}

Input Oracle::program_once(const Input& recorded) {
    const std::lock_guard lock(mutex_);
    if (const auto known = programs_.find(recorded.name); known != programs_.end()) return known->second;
    return programs_[recorded.name] = look_at(recorded);
}

Input Oracle::look_at(Input program) const {
    const auto found = os::find_program(root_, program.name);
    if (!found) return {Input::Kind::Program, program.name};
    const std::string path = join_path(root_, *found);
    if (os::stamp_of(path) != program.stamp) program.digest = digest_of_file(path, program.stamp);
    return program;
}

} // namespace smelt::engine

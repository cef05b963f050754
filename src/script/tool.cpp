#include "script/tool.hpp"

#include "base/text.hpp"
#include "engine/questions.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/program.hpp"
#include "script/tool/depfile.hpp"
#include "script/tool/messages.hpp"
#include "script/tool/plan.hpp"
#include "script/tool/reads.hpp"
#include "script/tool/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::size_t largest_captured_output = 256 << 20;

/// A run is repeated when a file that it read may have changed under it.
constexpr int most_runs = 3;

struct Program {
    /// With its tokens expanded.
    std::string name;
    std::string path;
};

/// What a run that succeeded left.
struct Harvest {
    std::vector<Bytes> outputs;
    std::vector<std::string> listed;
    std::string command_line;
    std::string warning;
};

Program find_program(engine::Context& context, const ToolRun& run) {
    Tokens tokens = name_tokens(run.name);
    tokens.captures = run.captures;
    tokens.environment = [&](std::string_view variable) {
        std::string value = context.ask(engine::topic::environment, variable);
        if (!value.empty()) return value;
        throw Error(fmt::format("the environment variable {} isn't set, and '{}' needs it", variable, run.program));
    };
    const std::string name = expand_argument(run.program, tokens);
    if (const auto path = os::find_program("", name)) return {name, *path};

    // So that a watching build notices when the file appears.
    context.depend_on_program(name);
    const char* hint = os::stamp_of(name)            ? "write ./ before a program in the project's root"
                       : name.find(' ') != name.npos ? "there is no shell, so give each argument as a text of its own"
                       : name.find('/') != name.npos ? "a relative path starts at the project's root"
                                                     : "install it, or add its folder to PATH";
    throw Error(fmt::format("can't find the program '{}'", name), hint);
}

/// As a shell would take it.
std::string command_line(std::string line, std::span<const std::string> arguments) {
    for (const std::string& argument : arguments) {
        const bool is_plain = !argument.empty() && argument.find_first_of(" \t\n'\"\\$`;&|<>()*?#") == argument.npos;
        const auto parts = split(argument, '\'');
        line += is_plain ? " " + argument
                         : " '" + join(std::vector<std::string>(parts.begin(), parts.end()), "'\\''") + "'";
    }
    return line;
}

/// One start of the program.
class Attempt {
public:
    Attempt(const engine::Context& context, const ToolRun& run, const Program& program)
        : context_(context), run_(run), program_(program) {}

    Harvest make(ToolReads& reads) try {
        const Plan plan = lay_out(run_, scratch_.path());
        depfile_ = plan.depfile;
        reads.begin(plan.arguments, scratch_.path());
        execute(plan);

        Harvest harvest{.command_line = stable(command_line(run_.program, plan.arguments)),
                        .warning = stable(errors_.text())};
        for (const std::string& path : plan.outputs) harvest.outputs.push_back(collect("output", path));
        if (run_.capture_output) harvest.outputs.push_back(std::move(captured_));
        if (!plan.depfile.empty()) harvest.listed = read_depfile(as_text(collect("depfile", plan.depfile)));
        return harvest;
    } catch (const Error& error) {
        reads.finish_failure(listed_despite_failure());
        std::string message = error.what();
        for (const std::string& said : {output_.text(), errors_.text()}) message += said.empty() ? "" : "\n" + said;
        throw Error(stable(message));
    }

private:
    std::string stable(std::string text) const { return without_scratch_path(std::move(text), scratch_.path()); }

    std::vector<std::string> listed_despite_failure() const try {
        return depfile_.empty() ? std::vector<std::string>() : read_depfile(as_text(collect("depfile", depfile_)));
    } catch (const Error&) {
        return {};
    }

    void execute(const Plan& plan) {
        const std::chrono::duration<double> own_limit(run_.time_limit);
        const bool own_limit_first = run_.time_limit > 0 && own_limit < context_.deadline() - Clock::now();
        os::Launch launch{.command = plan.arguments,
                          .temporary_folder = plan.temporary_folder,
                          .deadline = own_limit_first ? Clock::now() + std::chrono::ceil<Clock::duration>(own_limit)
                                                      : context_.deadline(),
                          .output = [&](std::string_view text) { take_output(text); },
                          .errors = [&](std::string_view text) { errors_.add(text); }};
        launch.command.insert(launch.command.begin(), program_.path);

        const os::Ending ending = os::run_program(launch, scratch_);
        if (ending.kind == os::Ending::Kind::Exited && (ending.number == 0 || !run_.check_status)) return;
        std::string problem = fmt::format("'{}' {}", program_.name, to_string(ending));
        if (ending.kind == os::Ending::Kind::TimedOut) {
            problem += fmt::format(" of {} s", (own_limit_first ? own_limit : context_.time_limit()).count());
        }
        throw Error(problem);
    }

    void take_output(std::string_view text) {
        if (!run_.capture_output) return output_.add(text);
        if (captured_.size() + text.size() > largest_captured_output) {
            throw Error(fmt::format("'{}' printed more than {}", program_.name, describe_size(largest_captured_output)),
                        "have it write a file instead");
        }
        captured_.insert(captured_.end(), text.begin(), text.end());
    }

    Bytes collect(std::string_view kind, const std::string& path) const {
        if (const auto file = os::InputFile::if_present(path)) return file->read_all();
        throw Error(fmt::format("'{}' didn't write its {} '{}'", program_.name, kind, path));
    }

    const engine::Context& context_;
    const ToolRun& run_;
    const Program& program_;
    os::ScratchFolder scratch_;
    std::string depfile_;
    Messages output_;
    Messages errors_;
    Bytes captured_;
};

} // namespace

std::vector<Bytes> run_tool(engine::Context& context, const ToolRun& run) {
    const Program program = find_program(context, run);
    ToolReads reads(context, run.inputs, program.name, program.path);
    for (int runs = 1;; ++runs) {
        Harvest harvest = Attempt(context, run, program).make(reads);
        if (const auto doubt = reads.finish(harvest.listed)) {
            if (runs == most_runs) throw changed_under_tool(*doubt);
            continue;
        }
        context.note("ran " + harvest.command_line);
        if (!harvest.warning.empty()) {
            const char* separator = harvest.warning.find('\n') == harvest.warning.npos ? " " : "\n";
            context.warn(fmt::format("'{}' says:{}{}", run.program, separator, harvest.warning));
        }
        return std::move(harvest.outputs);
    }
}

} // namespace smelt::script

// studiomdl has no output option: it writes into the folder that holds gameinfo.txt, and deletes the model there when
// it fails. So it gets a staging folder in place of the mod's, and the engine publishes what it leaves.

#include "dialects/source/models/studiomdl.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/models/gameinfo.hpp"
#include "dialects/source/models/qc.hpp"
#include "engine/questions.hpp"
#include "engine/workspace.hpp"
#include "os/absolute.hpp"
#include "os/folders.hpp"
#include "os/program.hpp"
#include "script/tool/messages.hpp"
#include "script/tool/reads.hpp"
#include "script/tool/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

namespace smelt::source {
namespace {

using Words = std::vector<std::string>;
using Files = std::map<std::string, Bytes>;

/// A run is repeated when a file that it read may have changed under it.
constexpr int most_runs = 3;

struct Tool {
    /// As configured, with environment variables expanded.
    Words command;
    /// Of the first word.
    std::string path;
    bool uses_wine = false;

    /// An absolute path as the tool knows it. Wine's drive Z: is the root of the file system.
    std::string spell(std::string absolute) const {
        if (!uses_wine) return absolute;
        std::ranges::replace(absolute, '/', '\\');
        return "Z:" + absolute;
    }
};

bool names_wine(const std::string& word) {
    const std::string name = fold_case(file_name_of(word));
    return name.find('=') == name.npos && (name.starts_with("wine") || name == "proton");
}

Tool find_tool(engine::Context& context) {
    script::Tokens tokens;
    tokens.environment = [&](std::string_view variable) {
        std::string value = context.ask(engine::topic::environment, variable);
        if (value.empty()) throw Error(fmt::format("`studiomdl` needs the environment variable {}", variable));
        return value;
    };
    Tool tool;
    for (const std::string& word : context.settings().texts("command")) tool.command.push_back(expand(word, tokens));
    tool.uses_wine = std::ranges::any_of(tool.command, names_wine);
    tool.path = os::find_program("", tool.command.at(0)).value_or("");
    if (!tool.path.empty()) return tool;

    // So that a watching build notices when it appears.
    context.depend_on_program(tool.command[0]);
    throw Error(fmt::format("can't find the program '{}'", tool.command[0]),
                R"(name the game's model compiler in smelt.toml, as in studiomdl = ["wine", "bin/studiomdl.exe"])");
}

/// Makes the model depend on all that the QC names. A mesh that is missing is for the tool to report, which may know of
/// other places to look.
Qc read_inputs(engine::Context& context, const std::string& source, std::vector<script::ToolInput>& inputs) {
    const auto reader = [&](const std::string& path) {
        const auto bytes = context.read(path);
        if (bytes) inputs.push_back({*bytes, normal_path(join_path(folder_of(source), path))});
        return bytes;
    };
    inputs.push_back({context.source(), source});
    Qc qc = read_qc(context.source(), std::string(file_name_of(source)), reader);
    for (const QcInput& input : qc.inputs) std::ranges::for_each(input.candidates, reader);
    for (const Diagnostic& warning : qc.warnings) context.warn(warning.message, warning.place);
    if (qc.model.empty())
        throw Error("there is no $modelname", "give it one, or include this file in a QC that has one");
    return qc;
}

/// One start of the tool.
class Run {
public:
    Run(const Tool& tool, const std::string& game_folder)
        : tool_(tool), game_folder_(game_folder),
          staging_(join_path(scratch_.path() + "/game", file_name_of(os::real_path(game_folder)))) {}

    /// Returns the model's files, by their paths from the mod's folder.
    Files make(engine::Context& context, const std::string& source, const Qc& qc, script::ToolReads& reads) {
        const std::string gameinfo =
            staged_gameinfo(context, game_folder_, [&](const std::string& path) { return tool_.spell(path); });
        os::write_file(join_path(staging_, gameinfo_name), as_bytes(gameinfo));
        os::make_folders(join_path(staging_ + "/models", folder_of(qc.model)));
        reads.begin(std::span(tool_.command).subspan(1), scratch_.path());

        const os::Ending ending = start(context, os::absolute_path(source));
        Files files;
        collect("models", files);
        const bool has_exited_well = ending.kind == os::Ending::Kind::Exited && ending.number == 0;
        const auto is_model = [](const auto& file) { return fold_case(extension_of(file.first)) == ".mdl"; };
        if (has_exited_well && std::ranges::any_of(files, is_model)) return files;

        reads.finish_failure();
        throw Error(fmt::format("studiomdl {}{}", has_exited_well ? "wrote no model" : to_string(ending), complaint()));
    }

    /// The lines of its output that have a mark such as "WARNING:".
    Words lines_with(std::string_view mark) const {
        const std::string text = stable(output_.text());
        Words lines;
        for (const std::string_view line : split(text, '\n')) {
            if (line.find(mark) != line.npos) lines.emplace_back(trim(line));
        }
        return lines;
    }

private:
    os::Ending start(const engine::Context& context, const std::string& qc_path) {
        os::Launch launch{.command = tool_.command,
                          .temporary_folder = scratch_.path(),
                          .deadline = context.deadline(),
                          .output = [&](std::string_view text) { output_.add(text); },
                          .errors = [&](std::string_view text) { errors_.add(text); }};
        launch.command[0] = tool_.path;
        launch.command.insert(launch.command.end(), {"-game", tool_.spell(staging_), tool_.spell(qc_path)});
        // A run ends every process that it started, and another run might be using the same Wine server.
        const auto turn =
            tool_.uses_wine ? std::make_unique<os::FileLock>(engine::Layout().state + "/wine.lock", [] {}) : nullptr;
        return os::run_program(launch, scratch_);
    }

    void collect(const std::string& folder, Files& files) const {
        if (!os::is_folder(join_path(staging_, folder))) return;
        for (const os::FolderEntry& entry : os::list_folder(join_path(staging_, folder))) {
            const std::string path = join_path(folder, entry.name);
            if (entry.is_folder && !entry.is_link) collect(path, files);
            if (!entry.is_folder && std::ranges::count(model_file_endings, fold_case(extension_of(path))) > 0) {
                files[path] = os::read_file(join_path(staging_, path));
            }
        }
    }

    /// Its own errors, or else all that it printed.
    std::string complaint() const {
        Words lines = lines_with("ERROR");
        if (lines.empty()) lines = {stable(output_.text()), stable(errors_.text())};
        std::erase(lines, "");
        return lines.empty() ? "" : '\n' + join(lines, "\n");
    }

    std::string stable(std::string text) const {
        text = script::without_scratch_path(std::move(text), tool_.spell(scratch_.path()));
        return script::without_scratch_path(std::move(text), scratch_.path());
    }

    const Tool& tool_;
    const std::string& game_folder_;
    os::ScratchFolder scratch_;
    std::string staging_;
    script::Messages output_;
    script::Messages errors_;
};

/// The .mdl comes first, since an asset's first product stands for it.
void emit(engine::Context& context, Files files) {
    for (const bool wanted : {true, false}) {
        for (auto& [path, bytes] : files) {
            if ((fold_case(extension_of(path)) == ".mdl") != wanted) continue;
            context.emit(engine::NamePattern::exactly(join_path(context.settings().text("mod"), path)),
                         std::move(bytes));
        }
    }
}

void compile(engine::Context& context) {
    const std::string source = context.ask(engine::topic::source_path);
    std::vector<script::ToolInput> inputs;
    const Qc qc = read_inputs(context, source, inputs);
    const Tool tool = find_tool(context);
    script::ToolReads reads(context, inputs, tool.command[0], tool.path);
    for (int runs = 1;; ++runs) {
        Run run(tool, context.settings().text("game"));
        Files files = run.make(context, source, qc, reads);
        if (const auto doubt = reads.finish({})) {
            if (runs == most_runs) throw script::changed_under_tool(*doubt);
            continue;
        }
        context.note(fmt::format("ran {} -game <staging> {}", join(tool.command, " "), source));
        for (const std::string& line : run.lines_with("WARNING:")) context.warn("studiomdl says: " + line);
        return emit(context, std::move(files));
    }
}

} // namespace

engine::Compiler model_compiler() {
    return {.type = "source_model",
            .summary = "Has the game's own studiomdl compile a QC file",
            .version =
#include "source_model_digest.inc"
                ,
            .options = {{"command", Words{"studiomdl"}}, {"game", ""}, {"mod", ""}},
            .compile = compile,
            .internal = true,
            .shown_as = "model"};
}

} // namespace smelt::source

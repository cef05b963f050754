#include "script/tool/plan.hpp"

#include "base/paths.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "script/tool/tokens.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script {
namespace {

bool uses_token(const ToolRun& run, std::string_view opening) {
    return std::ranges::any_of(run.arguments, [&](const std::string& text) { return has_token(text, opening); });
}

/// Outputs lie in `$(TempDir)`, so that a tool may be given that or their paths. But one that is given both
/// `$(TempName)` and `$(Output)` means two files, and those would be the same.
bool keeps_outputs_apart(const ToolRun& run) {
    return uses_token(run, "$(TempName)") && uses_token(run, "$(Output") &&
           std::ranges::all_of(run.outputs, [](const std::string& text) { return text.starts_with("$(Output"); });
}

/// `path`, seen from `folder`, with the folders above it made.
std::string make_room(const std::string& scratch, const std::string& folder, const std::string& path) {
    std::string_view relative = path;
    while (relative.starts_with("./")) relative.remove_prefix(2);
    std::string full = join_path(folder, relative);
    if (!is_within(full, scratch) || !stays_inside(full.substr(1))) {
        throw Error(fmt::format("the output '{}' leads outside the tool's scratch folder", path),
                    "name it with $(Output) or $(TempName), and without '..'");
    }
    os::make_folders(std::string(folder_of(full)));
    return full;
}

std::string path_of_input(const ToolRun& run, std::size_t index, const std::string& scratch) {
    const ToolInput& input = run.inputs[index];
    if (!input.path.empty()) return input.path;
    std::string path = fmt::format("{}/input{}/{}", scratch, index, file_name_of(run.name));
    os::write_file(path, input.bytes);
    return path;
}

/// "Input[0]", "Input[1]" and so on, and "Input" for the first.
void add_list(Tokens& tokens, const std::string& name, std::size_t size, const auto& value_at) {
    for (std::size_t i = 0; i < size; ++i) tokens.values[fmt::format("{}[{}]", name, i)] = value_at(i);
    if (size > 0) tokens.values[name] = tokens.values.at(name + "[0]");
}

} // namespace

Plan lay_out(const ToolRun& run, const std::string& scratch) {
    Plan plan{.temporary_folder = scratch + "/temp"};
    const std::string output_folder = keeps_outputs_apart(run) ? scratch + "/output" : plan.temporary_folder;
    const auto in_temp = [&](const std::string& path) { return make_room(scratch, plan.temporary_folder, path); };

    Tokens tokens = name_tokens(run.name);
    tokens.captures = run.captures;
    tokens.values["TempDir"] = plan.temporary_folder;
    tokens.values["TempName"] = in_temp(run.name);
    add_list(tokens, "Input", run.inputs.size(), [&](std::size_t i) { return path_of_input(run, i, scratch); });
    add_list(tokens, "Output", run.products.size(),
             [&](std::size_t i) { return make_room(scratch, output_folder, run.products[i]); });

    std::string& depfile = tokens.values["Depfile"] = scratch + "/depfile.d";
    if (!run.depfile.empty()) depfile = in_temp(expand(run.depfile, tokens));
    if (!run.depfile.empty() || uses_token(run, "$(Depfile)")) plan.depfile = depfile;

    for (const std::string& output : run.outputs) plan.outputs.push_back(in_temp(expand(output, tokens)));
    for (const std::string& argument : run.arguments) plan.arguments.push_back(expand_argument(argument, tokens));
    return plan;
}

} // namespace smelt::script

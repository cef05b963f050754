#pragma once

#include "engine/context.hpp"

namespace smelt::script {

struct ToolInput {
    ByteView bytes;
    /// From the project's root, if the bytes are that file's. Otherwise they go to a scratch file for the tool.
    std::string path;
};

/// One run of an external program, with its tokens (`$1`, `$(Input[0])`, `%SDK%`) as the user wrote them.
struct ToolRun {
    std::string program;
    std::vector<std::string> arguments;
    /// The files that the program must leave.
    std::vector<std::string> outputs;
    /// Optional: a Makefile rule that the program writes, listing what else it read.
    std::string depfile;
    /// In seconds. Zero leaves only the project's limit.
    double time_limit = 0;
    bool check_status = true;
    /// Whether standard output is a result, after `outputs`, rather than messages.
    bool capture_output = false;

    /// For `$(Name)` and `$(TempName)`.
    std::string name;
    /// For `$(Output)`, which is `$(Output[0])`, and the by-products after it.
    std::vector<std::string> products;
    /// For `$0` to `$9`. With none, those are left as they stand.
    std::vector<std::string> captures;
    std::vector<ToolInput> inputs;
};

/// Runs the program from the project's root, with no shell, and returns the bytes of its outputs. Records all that
/// the run depends on in `context`. Throws Error, with the program's own messages, if it fails.
std::vector<Bytes> run_tool(engine::Context& context, const ToolRun& run);

} // namespace smelt::script

#pragma once

#include "os/stamp.hpp"
#include "script/tool.hpp"

namespace smelt::script {

/// Records the files that a tool reads. The tool goes to the disk itself, so this must also make sure that it saw the
/// bytes that the engine hashed.
class ToolReads {
public:
    /// `program` is its name for the engine, and `path` its file.
    ToolReads(engine::Context& context, std::span<const ToolInput> inputs, const std::string& program,
              std::string path);

    /// Call it just before each run.
    void begin(std::span<const std::string> arguments, const std::string& scratch);

    /// Call it after a run that succeeded, with what its depfile lists. Returns a file that may have changed under
    /// the tool, if another run can settle that. Throws Error if none can.
    std::optional<std::string> finish(std::span<const std::string> listed);

    /// Call it after a run that failed, so that a watching build sees a script or an included file being mended.
    void finish_failure(std::span<const std::string> listed = {});

private:
    using Stamps = std::map<std::string, std::optional<os::FileStamp>>;

    void record(const std::string& path);
    void record_named_files();
    void record_listed_files(std::span<const std::string> listed);
    void check_recorded_files();

    engine::Context& context_;
    std::string root_;
    std::string program_;
    std::optional<os::FileStamp> program_stamp_;
    /// What the engine takes each file to hold, by its path from the root. Nothing means that it is absent.
    std::map<std::string, std::optional<ByteView>> recorded_;

    std::string scratch_;
    std::int64_t started_ns_ = 0;
    Stamps recorded_before_;
    /// The files that arguments name.
    Stamps named_before_;
    /// The named file that the program, if it is an interpreter, would run.
    std::string script_;
    /// What would be that, if a file had the name.
    std::string missing_script_;
    int runs_ = 0;
    std::optional<std::string> doubt_;
};

/// Says that a run's result can't be believed.
Error changed_under_tool(std::string_view path);

} // namespace smelt::script

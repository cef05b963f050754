#include "script/tool/reads.hpp"

#include "base/paths.hpp"
#include "engine/from_root.hpp"
#include "engine/spelling.hpp"
#include "os/file_clock.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::script {
namespace {

/// From the root if it lies in the project, so that another checkout finds the result in the cache.
std::string portable_path(const std::string& root, const std::string& path) {
    std::string full = join_path(root, path);
    // Only the disk knows where ".." leads after a link.
    if (path.find("..") != path.npos || path.starts_with('/')) {
        full = join_path(os::real_path(std::string(folder_of(full))), file_name_of(full));
    }
    full = normal_path(full);
    return is_within(full, root) && full != root ? full.substr(join_path(root, "x").size() - 1) : full;
}

/// The ordinary file that an argument names, as in "FILE", "--flag=FILE" or "@FILE".
std::optional<std::string> file_named_by(const std::string& argument) {
    const std::size_t after_flag = argument.starts_with('@') ? 1 : argument.find('=') + 1;
    for (const std::string& path : {argument, argument.substr(after_flag)}) {
        if (is_within(path, "/dev") || is_within(path, "/proc")) continue;
        try {
            if (os::stamp_of(path) && os::InputFile::if_present(path)) return path;
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): a pipe, or a file that the tool can't read either
        }
    }
    return std::nullopt;
}

bool holds(const std::string& path, std::optional<ByteView> bytes) {
    const auto spelling = os::find_file("", path);
    if (!spelling || !bytes) return !spelling && !bytes;
    return std::ranges::equal(os::read_file(*spelling), *bytes);
}

} // namespace

ToolReads::ToolReads(engine::Context& context, std::span<const ToolInput> inputs, const std::string& program,
                     std::string path)
    : context_(context), root_(os::working_folder()), program_(std::move(path)),
      program_stamp_(os::stamp_of(program_)) {
    context.depend_on_program(program);
    for (const ToolInput& input : inputs) {
        if (!input.path.empty()) recorded_[portable_path(root_, input.path)] = input.bytes;
    }
    for (const auto& entry : recorded_) engine::depend_on_spelling(context, entry.first);
}

void ToolReads::begin(std::span<const std::string> arguments, const std::string& scratch) {
    ++runs_;
    scratch_ = scratch;
    named_before_.clear();
    const auto first_operand = std::ranges::find_if(arguments, [](const auto& text) { return !text.starts_with('-'); });
    for (const std::string& argument : arguments) {
        const auto file = file_named_by(argument);
        if (!file) continue;
        const std::string path = portable_path(root_, *file);
        if (recorded_.contains(path) || is_within(join_path(root_, path), scratch_)) continue;
        named_before_[path] = os::stamp_of(path);
        if (&argument == std::to_address(first_operand) && program_.starts_with('/')) script_ = path;
    }
    const bool may_lack_script = first_operand != arguments.end() && !extension_of(*first_operand).empty() &&
                                 first_operand->find_first_of(" \n") == first_operand->npos &&
                                 !is_within(*first_operand, scratch_) && !os::stamp_of(*first_operand);
    missing_script_ = may_lack_script ? normal_path(*first_operand) : "";
    for (const auto& entry : recorded_) recorded_before_[entry.first] = os::stamp_of(entry.first);
    started_ns_ = os::file_clock_ns();
}

std::optional<std::string> ToolReads::finish(std::span<const std::string> listed) {
    if (os::stamp_of(program_) != program_stamp_) throw changed_under_tool(program_);
    doubt_.reset();
    check_recorded_files();
    record_named_files();
    record_listed_files(listed);
    return doubt_;
}

void ToolReads::finish_failure(std::span<const std::string> listed) {
    record_named_files();
    record_listed_files(listed);
    if (!missing_script_.empty()) record(missing_script_);
}

void ToolReads::record(const std::string& path) {
    recorded_[path] = context_.read(engine::from_root(path));
    engine::depend_on_spelling(context_, path);
}

void ToolReads::check_recorded_files() {
    for (const auto& [path, stamp] : recorded_before_) {
        if (!holds(path, recorded_.at(path))) throw changed_under_tool(path);
        // It may have been changed, and changed back.
        if (os::stamp_of(path) != stamp) doubt_ = path;
    }
}

void ToolReads::record_named_files() {
    for (const auto& [path, stamp] : named_before_) {
        if (os::stamp_of(path) == stamp) {
            record(path);
            if (os::stamp_of(path) != stamp) doubt_ = path;
        } else if (path == script_ && runs_ == 1) {
            // A file that changed is taken for the tool's own, such as a log. A script must show that twice.
            doubt_ = path;
        }
    }
}

void ToolReads::record_listed_files(std::span<const std::string> listed) {
    for (const std::string& entry : listed) {
        const std::string path = portable_path(root_, entry);
        if (recorded_.contains(path) || is_within(join_path(root_, path), scratch_) || os::is_folder(path)) continue;
        record(path);
        if (!recorded_.at(path) || os::changed_since(path, started_ns_)) doubt_ = path;
    }
}

Error changed_under_tool(std::string_view path) {
    return Error(fmt::format("'{}' changed while the tool ran", path),
                 "build again; if the tool works in place, give it a copy");
}

} // namespace smelt::script

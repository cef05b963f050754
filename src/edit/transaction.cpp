#include "edit/transaction.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "os/editing.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "os/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace smelt::edit {
namespace {

constexpr std::chrono::minutes checkout_time_limit(10);
constexpr std::size_t most_checkout_output = 8 << 10;

void check_out(std::span<const std::string> command, std::span<const std::string> files) {
    if (command.empty() || files.empty()) return;
    const auto program = os::find_program("", command.front());
    if (!program) throw Error(fmt::format("there is no program '{}' to check files out with", command.front()));

    std::string output;
    const auto keep = [&](std::string_view text) { output += text.substr(0, most_checkout_output - output.size()); };
    const os::ScratchFolder scratch;
    os::Launch launch{{*program}, scratch.path(), std::chrono::steady_clock::now() + checkout_time_limit, keep, keep};
    launch.command.insert(launch.command.end(), command.begin() + 1, command.end());
    for (const std::string& file : files) launch.command.push_back(file.starts_with('-') ? "./" + file : file);
    const os::Ending ending = os::run_program(launch, scratch);
    if (ending.kind == os::Ending::Kind::Exited && ending.number == 0) return;
    throw Error(fmt::format("nothing was changed, because {} {}\n{}", command.front(), to_string(ending),
                            trim(output, "\r\n")));
}

/// The nearest folder above a path that exists now.
std::string existing_folder(const std::string& path) {
    std::string folder(folder_of(path));
    while (!os::is_folder(folder)) folder.resize(folder_of(folder).size());
    return folder;
}

/// Takes back, in reverse order, whatever isn't kept.
class Changes {
public:
    Changes() = default;
    Changes(const Changes&) = delete;

    ~Changes() {
        for (const auto& undo : std::views::reverse(undo_)) {
            try {
                undo();
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): the first failure is the one to report.
            }
        }
    }

    void move(const std::string& from, const std::string& to) {
        note_new_folders(to);
        os::move_file(from, to);
        undo_.emplace_back([=] { os::move_file(to, from); });
    }

    void write(const std::string& path, os::StagedFile& file) {
        if (os::stamp_of(path))
            move(path,
                 backups_.emplace_back(join_path(folder_of(path), fmt::format(".smelt-{}.bak", backups_.size()))));
        note_new_folders(path);
        file.commit(path);
        undo_.emplace_back([=] { os::remove_file(path); });
    }

    void keep() {
        undo_.clear();
        for (const std::string& backup : backups_) os::remove_file(backup);
    }

private:
    void note_new_folders(const std::string& path) {
        undo_.emplace_back([path, existing = existing_folder(path)] {
            os::remove_empty_folders(std::string(folder_of(path)), existing);
        });
    }

    std::vector<std::function<void()>> undo_;
    std::vector<std::string> backups_;
};

} // namespace

std::vector<std::string> Transaction::overwritten() const {
    std::set<std::string> files;
    for (const auto& [from, to] : moves) {
        if (writes.contains(to)) files.insert(from);
    }
    for (const auto& write : writes) {
        if (os::stamp_of(write.first)) files.insert(write.first);
    }
    return {files.begin(), files.end()};
}

void Transaction::commit(std::span<const std::string> checkout) const {
    const std::vector<std::string> files = overwritten();
    check_out(checkout, files);
    if (const auto locked = std::ranges::find_if(files, os::is_read_only); locked != files.end()) {
        throw Error(Place{*locked}, "nothing was changed, because this file is read-only",
                    "check it out, or set `checkout` under [import] in smelt.toml");
    }
    // Ctrl-C waits until the project is whole again, and a full disk shows before anything is touched.
    const os::InterruptTrap trap;
    if (moves.empty() && writes.size() == 1 && files.size() == 1)
        return os::replace_contents(files.front(), writes.begin()->second);
    std::vector<os::StagedFile> staged;
    staged.reserve(writes.size());
    for (const auto& [path, bytes] : writes) staged.emplace_back(existing_folder(path), bytes);

    Changes changes;
    for (const auto& [from, to] : moves) changes.move(from, to);
    auto file = staged.begin();
    for (const auto& write : writes) changes.write(write.first, *file++);
    changes.keep();
}

} // namespace smelt::edit

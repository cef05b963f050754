#include "dialects/cryengine/rc/dialog.hpp"

#include "agent/agent.hpp"
#include "base/paths.hpp"
#include "dialects/cryengine/project/descriptor.hpp"
#include "dialects/cryengine/project/own_settings.hpp"
#include "dialects/cryengine/rc/batch.hpp"
#include "edit/toml_text.hpp"
#include "os/desktop.hpp"
#include "os/enter_key.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "os/scratch_folder.hpp"

#include <fmt/core.h>

#include <atomic>
#include <filesystem>

namespace smelt::cryengine::rc {
namespace {

using namespace std::chrono_literals;

/// An open page asks for news more often than this.
constexpr auto longest_silence = 45s;

/// A project of that one file, by a link. Returns the asset's name.
std::string make_project(const Job& job, const std::string& image, const std::string& root) {
    const auto link = [&](const std::string& target, const std::string& name) {
        std::filesystem::create_symlink(target, join_path(root, name));
    };
    const std::string file(file_name_of(image)), name = std::string(without_extension(file)) + ".dds";
    const std::string platform = edit::toml_string(job.session.platform.names.front());
    os::write_file(join_path(root, "smelt.toml"),
                   as_bytes(fmt::format("dialect = 'cryengine'\nplatforms = [{0}]\n[platform.{0}]\n", platform)));
    os::write_file(join_path(root, "content/" + name + ".cryasset"),
                   write_descriptor({.type = "Texture", .source = file, .files = {name}}));
    link(image, "content/" + file);
    if (const auto sidecar = sidecar_of(image)) link(*sidecar, "content/" + std::string(file_name_of(*sidecar)));
    if (!job.session.ini_path.empty()) link(job.session.ini_path, "rc.ini");
    os::make_folders(join_path(root, ".smelt"));
    os::make_folders(cache_folder(job.session));
    link(cache_folder(job.session), ".smelt/cache");
    return name;
}

std::string for_address(std::string_view text) {
    std::string spelled;
    for (const unsigned char c : text)
        spelled +=
            std::isalnum(c) || c == '.' || c == '_' ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
    return spelled;
}

/// The agent works from its project's root.
class WorkingFolder {
public:
    explicit WorkingFolder(const std::string& path) { os::set_working_folder(path); }
    WorkingFolder(const WorkingFolder&) = delete;
    ~WorkingFolder() {
        std::error_code gone;
        std::filesystem::current_path(before, gone);
    }

    const std::string before = os::working_folder();
};

} // namespace

void show_dialog(const Job& job, const Source& source) {
    Log& log = job.session.log;
    const Job lone{job.session, source.path(), job.overrides,
                   job.options.with({{"targetroot", job.target_root(source)}, {"refresh", "1"}})};
    const os::ScratchFolder scratch;
    const std::string root = scratch.path() + "/smelt-rc", name = make_project(job, source.path(), root);
    const WorkingFolder folder(root);
    os::EnterKey enter;

    std::atomic<bool> is_due = false;
    agent::Options options{.started_in = folder.before, .jobs = job.options.threads(), .port = 0};
    options.log = {[&](auto&&...) { is_due = true; }, [](auto&&...) {}, [](auto&&...) {}, [](auto&&...) {}};
    agent::Agent agent(std::move(options));
    const std::string address = fmt::format("{}{}#asset={}", agent.address(),
                                            job.options.flag("preview", true) ? "" : "&preview=0", for_address(name));
    // Not in the log, which others can read; and even under /quiet, since there may be no other way to find it.
    fmt::print("{}\n", address);
    std::fflush(stdout);
    log.say("Close the page, or press Enter, when you have finished with " + source.path());
    try {
        os::open_in_browser(address);
    } catch (const Error& error) {
        log.say(error.what());
    }

    const os::InterruptTrap trap;
    const os::Descriptor nothing;
    agent.run([&] {
        do {
            if (is_due.exchange(false)) compile(lone, {{source, "cry_texture"}});
        } while (!enter.wait(nothing, 100ms) && agent.unattended_for() < longest_silence);
    });

    // A save may have come just before the end.
    compile({job.session, lone.filespec, job.overrides, lone.options.with({{"refresh", "0"}})},
            {{source, "cry_texture"}});
}

} // namespace smelt::cryengine::rc

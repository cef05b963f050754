// `pack` and `unpack`.

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/build.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "pack/folder.hpp"
#include "pack/manifest.hpp"
#include "pack/texture_reader.hpp"
#include "project/dialect.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::cli {
namespace {

/// The whole packs in a folder, or in its folder for that platform. Only a dialect puts any in subfolders.
pack::PackFolder find_old_packs(const OpenProject& project, std::string folder, const std::string& platform) {
    if (os::is_folder(join_path(folder, platform)) || project.catalog().platforms.size() > 1)
        folder = join_path(folder, platform);
    pack::PackFolder old = pack::list_packs(folder, project.inventory.dialect != nullptr);
    if (old.packs.empty())
        throw Error(fmt::format("there are no packs in '{}'", folder), "keep a copy of those that you release");
    return old;
}

/// One for each platform.
std::vector<std::string> pack_folders(const OpenProject& project) {
    const std::string& given = project.invocation.arguments.output;
    const std::string parent = given.empty() ? "packs" : normal_path(join_path(project.started_in, given));
    const project::Dialect* dialect = given.empty() ? project.inventory.dialect.get() : nullptr;
    const auto& platforms = project.catalog().platforms;
    std::vector<std::string> folders;
    for (std::size_t i = 0; i < platforms.size(); ++i) {
        std::string folder =
            (dialect ? dialect->pack_folder(i) : std::nullopt).value_or(join_path(parent, platforms[i]));
        if (const auto same = std::ranges::find(folders, folder); same != folders.end()) {
            throw Error(fmt::format("the packs of {} and {} would both go to '{}'", platforms[same - folders.begin()],
                                    platforms[i], folder),
                        "choose one with --platform, or give a folder with -o");
        }
        folders.push_back(std::move(folder));
    }
    return folders;
}

/// Writes one platform's packs.
class Packer {
public:
    Packer(Console& console, std::string platform, std::string folder, Json& report)
        : console_(console), platform_(std::move(platform)), folder_(std::move(folder)), report_(report) {}

    void write(pack::Manifest manifest, const pack::PackFolder& old) {
        // What was released must survive being patched.
        const bool is_old_folder = !old.packs.empty() && os::real_path(old.path) == os::real_path(folder_);
        for (const auto& [name, items] : manifest.packs) {
            if (!is_old_folder) describe(name, pack::pack_file_name(name), write_pack_in(folder_, name, items));
        }
        if (old.packs.empty()) return;
        for (const auto& [name, path] : old.packs) {
            manifest.packs.try_emplace(name);
            if (is_old_folder) written_.insert(pack::pack_file_name(name));
        }
        for (const auto& [name, items] : manifest.packs)
            describe(name, pack::patch_file_name(name), write_patch_in(folder_, name, items, old));
    }

    /// Removes the packs that the last run wrote there and this one didn't, as a list in the state folder has them.
    void remove_stale() const {
        const std::string list =
            join_path(engine::Layout().state, "packs/" + digest_of(as_bytes(os::real_path(folder_))).hex());
        const auto file = os::InputFile::if_present(list);
        const Bytes before = file ? file->read_all() : Bytes();
        for (const std::string_view name : split(as_text(before), '\n')) {
            if (!pack::is_pack_file_name(name) || !stays_inside(name) || written_.contains(std::string(name))) continue;
            const std::string path = join_path(folder_, name);
            os::remove_file(path);
            os::remove_empty_folders(std::string(folder_of(path)), folder_);
        }
        os::write_file(list, as_bytes(join(std::vector(written_.begin(), written_.end()), "\n")));
    }

private:
    void describe(const std::string& name, const std::string& file_name, const pack::Written& written) {
        written_.insert(file_name);
        const std::string path = join_path(folder_, file_name);
        report_.push_back({{"name", name},
                           {"platform", platform_},
                           {"file", path},
                           {"size", written.size},
                           {"entries", written.entries},
                           {"removed", written.removed},
                           {"compressed", written.compressed}});
        console_.say(
            printable(fmt::format("{}: {}, {}{}; {} newly compressed", path, count_of(written.entries, "product"),
                                  written.removed > 0 ? fmt::format("{} removed, ", written.removed) : "",
                                  describe_size(written.size), written.compressed)));
    }

    Console& console_;
    std::string platform_;
    std::string folder_;
    Json& report_;
    std::set<std::string> written_;
};

/// Returns whether the project can ship as it is.
bool write_packs(OpenProject& project, std::span<const pack::PackFolder> old_packs, Json& json) {
    Console& console = project.invocation.console;
    const project::ShippingRules rules(project.config, project.scan_options, project.inventory);
    const auto& platforms = project.catalog().platforms;
    std::vector<pack::Manifest> manifests;
    for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
        for (const Diagnostic& error :
             manifests.emplace_back(pack::make_manifest(project.catalog(), rules, project.workspace, platform))
                 .errors) {
            console.report(error);
            json["diagnostics"].push_back(to_json(error));
        }
    }
    if (std::ranges::any_of(manifests, [](const pack::Manifest& one) { return !one.errors.empty(); })) return false;

    const std::vector<std::string> folders = pack_folders(project);
    for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
        if (manifests[platform].packs.empty()) console.say(printable("Nothing ships on " + platforms[platform] + "."));
        Packer packer(console, platforms[platform], folders[platform], json["packs"]);
        packer.write(std::move(manifests[platform]), old_packs[platform]);
        packer.remove_stale();
    }
    return true;
}

} // namespace

int run_pack(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const auto start = std::chrono::steady_clock::now();
    OpenProject project(invocation, OpenProject::Access::Write);
    const auto& platforms = project.catalog().platforms;
    std::vector<pack::PackFolder> old_packs(platforms.size());
    for (std::size_t i = 0; i < platforms.size() && !arguments.patch_from.empty(); ++i)
        old_packs[i] = find_old_packs(project, join_path(project.started_in, arguments.patch_from), platforms[i]);

    const os::InterruptTrap trap;
    Built built = build_and_report(project, arguments.force, start);
    Json json = finish_remote_work(project, built.report);
    json["packs"] = Json::array();
    int status = built.report.interrupted ? exit_by_signal + os::interrupt_signal()
                 : built.failed           ? exit_failed
                                          : exit_success;
    try {
        if (status == exit_success && !write_packs(project, old_packs, json)) status = exit_failed;
    } catch (const os::Interrupted&) {
        status = exit_by_signal + os::interrupt_signal();
    }
    if (status == exit_failed) invocation.console.say("No pack was written.");
    if (arguments.json) print_json(json);
    return status;
}

int run_unpack(Invocation& invocation) {
    const Arguments& arguments = invocation.arguments;
    const bool is_ours = pack::is_pack(arguments.input);
    invocation.status_on_error = exit_failed;
    if (!is_ours && !pack::is_texture_pack(arguments.input)) throw Error(Place{arguments.input}, "this is no pack");
    const auto extract = [&](const auto& reader) {
        reader.verify();
        return unpack(reader, arguments.output);
    };
    const std::vector<std::string> names =
        is_ours ? extract(pack::Reader(arguments.input)) : extract(pack::TextureReader(arguments.input));
    invocation.console.say(printable(fmt::format("Wrote {} to {}", count_of(names.size(), "file"), arguments.output)));
    if (arguments.json) print_json({{"written", names}});
    return exit_success;
}

} // namespace smelt::cli

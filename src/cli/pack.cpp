// `pack` and `unpack`.

#include "base/paths.hpp"
#include "base/text.hpp"
#include "cli/build.hpp"
#include "cli/json.hpp"
#include "cli/open_project.hpp"
#include "os/folders.hpp"
#include "os/interrupt.hpp"
#include "pack/manifest.hpp"
#include "pack/reader.hpp"
#include "pack/writer.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::cli {
namespace {

constexpr std::string_view pack_extension = ".pack", patch_extension = ".patch.pack";

/// The paths of the whole packs in a folder, or in its folder for that platform, by name.
std::map<std::string, std::string> find_old_packs(std::string folder, const std::string& platform,
                                                  bool is_only_platform) {
    if (os::is_folder(join_path(folder, platform)) || !is_only_platform) folder = join_path(folder, platform);
    std::map<std::string, std::string> packs;
    for (const os::FolderEntry& entry : os::list_folder(folder)) {
        if (entry.name.ends_with(pack_extension) && !entry.name.ends_with(patch_extension))
            packs[std::string(without_extension(entry.name))] = join_path(folder, entry.name);
    }
    if (packs.empty())
        throw Error(fmt::format("there are no packs in '{}'", folder), "keep a copy of those that you release");
    return packs;
}

/// Writes one platform's packs.
class Packer {
public:
    Packer(Console& console, std::string platform, std::string folder, Json& report)
        : console_(console), platform_(std::move(platform)), folder_(std::move(folder)), report_(report) {}

    void write(pack::Manifest manifest, const std::map<std::string, std::string>& old_packs) {
        // What was released must survive being patched.
        const bool is_old_folder =
            !old_packs.empty() &&
            os::real_path(std::string(folder_of(old_packs.begin()->second))) == os::real_path(folder_);
        for (const auto& [name, items] : manifest.packs) {
            if (!is_old_folder)
                describe(name, path_of(name, pack_extension), write_pack(path_of(name, pack_extension), items));
        }
        for (const auto& [name, path] : old_packs) {
            manifest.packs.try_emplace(name);
            if (is_old_folder) written_.insert(name + std::string(pack_extension));
        }
        for (const auto& [name, items] : manifest.packs) {
            if (old_packs.empty()) break;
            const auto old = old_packs.find(name);
            const std::string path = path_of(name, patch_extension);
            describe(
                name, path,
                write_patch(path, items, old == old_packs.end() ? "" : old->second, path_of(name, pack_extension)));
        }
    }

    /// Removes the packs that the last run wrote there and this one didn't, as a list in the state folder has them.
    void remove_stale() const {
        const std::string list =
            join_path(engine::Layout().state, "packs/" + digest_of(as_bytes(os::real_path(folder_))).hex());
        const auto file = os::InputFile::if_present(list);
        const Bytes before = file ? file->read_all() : Bytes();
        for (const std::string_view name : split(as_text(before), '\n')) {
            if (name.ends_with(pack_extension) && stays_inside(name) && !written_.contains(std::string(name)))
                os::remove_file(join_path(folder_, name));
        }
        os::write_file(list, as_bytes(join(std::vector(written_.begin(), written_.end()), "\n")));
    }

private:
    std::string path_of(const std::string& name, std::string_view extension) const {
        return join_path(folder_, name + std::string(extension));
    }

    void describe(const std::string& name, const std::string& path, const pack::Written& written) {
        written_.emplace(file_name_of(path));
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
bool write_packs(OpenProject& project, std::span<const std::map<std::string, std::string>> old_packs, Json& json) {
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

    const std::string& given = project.invocation.arguments.output;
    const std::string folder = given.empty() ? "packs" : normal_path(join_path(project.started_in, given));
    for (std::size_t platform = 0; platform < platforms.size(); ++platform) {
        if (manifests[platform].packs.empty()) console.say(printable("Nothing ships on " + platforms[platform] + "."));
        Packer packer(console, platforms[platform], join_path(folder, platforms[platform]), json["packs"]);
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
    std::vector<std::map<std::string, std::string>> old_packs(platforms.size());
    for (std::size_t i = 0; i < platforms.size() && !arguments.patch_from.empty(); ++i)
        old_packs[i] =
            find_old_packs(join_path(project.started_in, arguments.patch_from), platforms[i], platforms.size() == 1);

    const os::InterruptTrap trap;
    const Built built = build_and_report(project, arguments.force, start);
    Json json = to_json(built.report);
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
    const bool is_one = pack::is_pack(arguments.input);
    invocation.status_on_error = exit_failed;
    if (!is_one) throw Error(Place{arguments.input}, "this is no pack");
    const pack::Reader reader(arguments.input);
    reader.verify();
    const std::vector<std::string> names = unpack(reader, arguments.output);
    invocation.console.say(printable(fmt::format("Wrote {} to {}", count_of(names.size(), "file"), arguments.output)));
    if (arguments.json) print_json({{"written", names}});
    return exit_success;
}

} // namespace smelt::cli

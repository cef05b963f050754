#include "cli/interests.hpp"

#include "base/paths.hpp"
#include "cli/open_project.hpp"
#include "os/folders.hpp"
#include "os/presence.hpp"

#include <set>

namespace smelt::cli {
namespace {

struct Gatherer {
    const OpenProject& project;
    Interests interests{.root = os::working_folder()};
    std::set<std::string> programs;

    std::string absolute(std::string_view path) const { return normal_path(join_path(interests.root, path)); }

    void add_file(const std::string& path, bool was_there) {
        if (!path.empty()) interests.files.emplace(absolute(path), was_there);
    }

    /// Returns it as the disk spells it.
    std::string add_project_file(const std::string& path) {
        const auto found = os::find_file("", path);
        add_file(found.value_or(path), found.has_value());
        return found.value_or(path);
    }

    void add_record(const engine::Record& record, const std::string& product_folder) {
        add_file(record.source.name, record.source.digest.has_value());
        for (const engine::Input& input : record.inputs) {
            if (input.kind == engine::Input::Kind::File) add_file(input.name, input.digest.has_value());
            if (input.kind == engine::Input::Kind::Program) programs.insert(input.name);
        }
        if (record.failed && record.withheld.empty()) return;
        for (const engine::Product& product : record.products) {
            interests.products[join_path(product_folder, product.name)] = product.stamp;
        }
    }

    void add_records(const std::string& folder) {
        const engine::RecordTable& table = project.workspace.state().table(folder);
        const std::string product_folder = absolute(project.workspace.platform_folder(folder));
        engine::Record record;
        for (const std::string_view name : table.names()) {
            if (table.find(name, record)) add_record(record, product_folder);
        }
    }

    void add_programs() {
        for (const std::string& name : programs) {
            const auto found = os::find_program("", name);
            add_file(found.value_or(name), found.has_value());
        }
    }
};

} // namespace

Interests interests_of(const OpenProject& project, std::int64_t pass_ns) {
    const script::Declarations& declared = project.script->declarations();
    Gatherer all{.project = project, .programs = {declared.programs.begin(), declared.programs.end()}};
    all.interests.source = all.absolute(project.config.source);
    all.interests.output = all.absolute(project.config.output);
    for (const std::string& folder : project.scan_options.excluded_folders) {
        all.interests.excluded.push_back(all.absolute(folder));
    }

    // What counts is whether the pass found these, since one may have come or gone before it is watched.
    const auto add_as_found = [&](std::string_view file, bool was_found) {
        std::string path = all.absolute(all.add_project_file(std::string(file)));
        all.interests.files[path] = was_found;
        return path;
    };
    for (const std::string& file : declared.files) add_as_found(file, os::may_have_existed_since(file, pass_ns));
    all.interests.script = add_as_found(script::script_file_name, true);
    add_as_found(project::project_file_name, project.config.scans_sources);
    for (const std::string& file : project.extensions.plugin_files) add_as_found(file, true);
    for (std::size_t platform = 0; platform < project.catalog().platforms.size(); ++platform) {
        all.add_records(project.catalog().folder(platform));
    }
    all.add_programs();
    return std::move(all.interests);
}

} // namespace smelt::cli

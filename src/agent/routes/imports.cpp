// Files that are dropped into the browser.

#include "agent/routes/common.hpp"
#include "base/paths.hpp"
#include "base/text.hpp"
#include "edit/relative_path.hpp"
#include "front/import.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::agent {
namespace {

constexpr const char* uploads_folder = ".smelt/uploads";
constexpr std::size_t kept_batches = 8;
constexpr std::size_t largest_upload = 1 << 30;

std::string batch_folder(const std::string& batch) {
    const auto is_plain = [](unsigned char c) { return std::isalnum(c) || c == '-'; };
    if (batch.empty() || batch.size() > 64 || !std::ranges::all_of(batch, is_plain)) {
        throw Error("'batch' must be up to 64 letters, digits and hyphens");
    }
    return join_path(uploads_folder, batch);
}

std::string below(const std::string& folder, const std::string& path) {
    const std::string name = normal_path(path);
    if (stays_inside(name) && is_utf8(name) && name.find('\0') == name.npos) return join_path(folder, name);
    throw Error(fmt::format("'{}' isn't a path below the folder that it starts from", path));
}

http::Response upload(const http::Request& request) {
    os::write_file(below(batch_folder(request.text("batch")), request.text("path")), as_bytes(request.body));
    keep_newest(uploads_folder, kept_batches);
    return reply({{"size", request.body.size()}});
}

edit::ImportRequest read_request(const KeptProject& project, const Json& body) {
    const std::string batch = project.absolute(batch_folder(body.at("batch")));
    const std::string file = below(batch, body.at("path")), folder = normal_path(body.value("folder", ""));
    if (!os::stamp_of(file)) throw http::NotFound("that file hasn't been uploaded");
    if (!folder.empty()) below(project.config.source, folder);
    if (('/' + folder).find("/.") != folder.npos) throw Error("a folder whose name starts with a dot is never scanned");
    return {file, os::find_folder(project.config.source, folder).value_or(folder),
            edit::read_kinds(body.value("types", std::vector<std::string>())), batch};
}

Json run_import(Hub& hub, const Json& body) {
    const auto project = hub.project();
    const edit::ImportRequest request = read_request(*project, body);
    const auto as_uploaded = [&](Place place) {
        if (is_within(place.file, request.confined_to))
            place.file = edit::relative_path(request.confined_to, place.file);
        return place;
    };
    std::optional<front::Import> import;
    try {
        import.emplace(*project, request, project->config.dialect);
    } catch (const Error& error) {
        throw Error(as_uploaded(error.diagnostic().place), error.what());
    }
    edit::ImportPlan& plan = import->plan();
    for (Diagnostic& warning : plan.warnings) warning.place = as_uploaded(warning.place);
    Json json = front::to_json(plan);
    for (std::size_t i = 0; i < plan.files.size(); ++i)
        json["files"][i]["upload"] = as_uploaded({plan.files[i].from}).file;
    json["diagnostics"] = front::to_json(plan.warnings);
    if (!body.value("commit", false)) return json;

    json["skipped"] = settle_clashes(plan, [&](const auto&) { return body.value("overwrite", false); });
    const edit::Transaction changes = import->changes();
    for (const auto& write : changes.writes) {
        if (!os::stamp_of(write.first)) hub.holds.hold_imported(write.first);
    }
    changes.commit(project->config.importing.checkout);
    json["written"] = Json::array();
    os::Changes written;
    for (const auto& write : changes.writes) {
        json["written"].push_back(write.first);
        written.paths[project->absolute(write.first)].structural = true;
    }
    hub.notice(std::move(written));
    return json;
}

} // namespace

http::Routes import_routes(Hub& hub) {
    return {{"POST /api/upload", {upload, largest_upload}}, {"POST /api/import", {[&](const http::Request& request) {
                                                                 return reply(run_import(hub, body_of(request)));
                                                             }}}};
}

} // namespace smelt::agent

// Creating and editing the .mca files of a Source project. Their `vtfOptions` are saved as any other settings are.

#include "dialects/source/project/mca.hpp"
#include "agent/routes/common.hpp"
#include "dialects/source/project/layout.hpp"
#include "edit/transaction.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::agent {
namespace {

constexpr std::array<std::string_view, 5> editable_fields{"type", "displayName", "contentFiles", "gameFiles",
                                                          "credits"};

source::ProjectLayout::McaFile mca_for(const KeptProject& project, const std::string& name) {
    const auto* layout = dynamic_cast<const source::ProjectLayout*>(project.dialect());
    if (!layout) throw Error("only a project of dialect source has .mca files");
    return layout->mca_for(name);
}

Json describe(const Hub& hub, const std::string& name) {
    const auto file = mca_for(*hub.project(), name);
    return {{"file", file.path}, {"exists", file.exists}, {"fields", source::parse_mca(file.text, file.path)}};
}

Json save(Hub& hub, const Json& request) {
    const Json name = request.value("name", Json()), fields = request.value("fields", Json::object());
    if (!name.is_string() || !fields.is_object()) throw Error("'name' must be a text, and 'fields' an object");
    for (const auto& field : fields.items()) {
        if (std::ranges::count(editable_fields, field.key()) > 0) continue;
        throw Error(fmt::format("'{}' can't be set here", field.key()));
    }
    const auto project = hub.project();
    const auto file = mca_for(*project, name);
    const std::string text = source::with_fields(file.text, file.path, fields);
    // One that only lacks something is saved, and shows as invalid until it is complete.
    if (const source::Mca mca = source::read_mca(text, file.path); mca.is_malformed) {
        throw Error(mca.problem.value().place, mca.problem.value().message);
    }
    if (!file.exists || text != file.text) {
        edit::Transaction{.writes = {{file.path, to_bytes(text)}}}.commit(project->config.importing.checkout);
        hub.notice({{{project->absolute(file.path), {.structural = true}}}});
    }
    return {{"file", file.path}};
}

} // namespace

http::Routes mca_routes(Hub& hub) {
    using http::Request;
    return {{"GET /api/mca", {[&](const Request& request) { return reply(describe(hub, request.text("name"))); }}},
            {"POST /api/mca", {[&](const Request& request) {
                 const std::lock_guard lock(saving_mutex());
                 return reply(save(hub, body_of(request)));
             }}}};
}

} // namespace smelt::agent

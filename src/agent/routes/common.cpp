#include "agent/routes/common.hpp"

#include "base/paths.hpp"
#include "base/utf16.hpp"
#include "os/folders.hpp"
#include "project/file_names.hpp"

#include <fmt/core.h>

#include <filesystem>

#include <algorithm>

namespace smelt::agent {

http::Response reply(const Json& json) {
    return {"application/json", front::to_text(json)};
}

http::Response reply(std::string type, ByteView bytes) {
    return {std::move(type), std::string(as_text(bytes))};
}

Json body_of(const http::Request& request) {
    constexpr int deepest = 32;
    const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
        if (depth > deepest) throw Error("the body is nested too deeply");
        return true;
    };
    refuse_utf16(request.body);
    Json body = Json::parse(request.body, limit_depth, false);
    if (!body.is_object()) throw Error("the body must be a JSON object");
    return body;
}

std::size_t position_of(const KeptProject& project, const std::string& name) {
    if (const auto position = project.index.find_exactly(name)) return *position;
    throw http::NotFound(fmt::format("there is no asset '{}'", name));
}

std::size_t platform_of(const KeptProject& project, const std::string& name) {
    const auto& platforms = project.catalog().platforms;
    const auto found = name.empty() ? platforms.begin() : std::ranges::find(platforms, name);
    if (found != platforms.end()) return found - platforms.begin();
    throw http::NotFound(fmt::format("the agent doesn't build for '{}'", name), "start it with --platform");
}

std::size_t platform_of(const KeptProject& project, const http::Request& request) {
    return platform_of(project, request.query.contains("platform") ? request.text("platform") : "");
}

std::optional<std::string> asset_file_of(const KeptProject& project, std::size_t position) {
    if (project.dialect()) {
        std::string file = project.dialect()->settings_of(project.catalog(), {position, 0}).file;
        return file.empty() ? std::nullopt : std::optional(std::move(file));
    }
    const project::Choice choice = project.inventory.choice_for(position);
    if (choice.asset_file && !choice.asset_file->place.file.empty()) return choice.asset_file->place.file;
    const engine::Asset& asset = project.asset(position);
    if (!choice.compiler() || asset.source != join_path(project.config.source, asset.name)) return std::nullopt;
    std::string path = asset.source + ".asset";
    return os::find_file("", path).value_or(path);
}

void mark_own(Json& settings, const project::Choice& choice, const std::string& platform) {
    for (const auto& item : settings.items()) {
        const auto sets_it = [&](const project::Setting& setting) {
            return setting.key == item.key() && (setting.platform.empty() || setting.platform == platform);
        };
        item.value()["own"] = choice.asset_file && std::ranges::any_of(choice.asset_file->settings, sets_it);
    }
}

void mark_own(Json& settings, const project::ForeignSettings& foreign) {
    for (const auto& item : settings.items())
        item.value()["own"] = foreign.origins.contains(item.key()) && foreign.origins.at(item.key()).is_own;
}

std::mutex& saving_mutex() {
    static std::mutex mutex;
    return mutex;
}

void keep_newest(const std::string& folder, std::size_t count) {
    std::multimap<std::filesystem::file_time_type, std::string, std::greater<>> by_age;
    for (const os::FolderEntry& entry : os::list_folder(folder)) {
        std::error_code gone;
        const std::string path = join_path(folder, entry.name);
        by_age.emplace(std::filesystem::last_write_time(path, gone), path);
    }
    std::size_t seen = 0;
    for (const auto& entry : by_age) {
        if (++seen > count) os::remove_tree(entry.second);
    }
}

} // namespace smelt::agent

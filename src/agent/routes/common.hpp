#pragma once

#include "agent/hub.hpp"
#include "agent/routes/routes.hpp"
#include "front/json.hpp"

namespace smelt::agent {

using front::Json;

constexpr std::chrono::seconds long_poll(20);

http::Response reply(const Json& json);
http::Response reply(std::string type, ByteView bytes);

/// Throws Error unless it is an object.
Json body_of(const http::Request& request);

/// These throw NotFound. An empty platform is the first.
std::size_t position_of(const KeptProject& project, const std::string& name);
std::size_t platform_of(const KeptProject& project, const std::string& name);
std::size_t platform_of(const KeptProject& project, const http::Request& request);

/// Where an asset's own settings are, or would be, from the root. Nothing if it can have none.
std::optional<std::string> asset_file_of(const KeptProject& project, std::size_t position);

/// Marks each of `front::explain_settings` with whether the asset file sets it.
void mark_own(Json& settings, const project::Choice& choice, const std::string& platform);
void mark_own(Json& settings, const project::ForeignSettings& foreign);

/// Held by whatever rewrites a file of settings, so that two saves don't lose each other's keys.
std::mutex& saving_mutex();

/// Removes all but the newest entries of a folder of ours.
void keep_newest(const std::string& folder, std::size_t count);

} // namespace smelt::agent

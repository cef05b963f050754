#pragma once

// Tells a running game what to reload, in Ampere's protocol.

#include "front/project.hpp"
#include "os/socket.hpp"

namespace smelt::front {

/// Those that the project's script names. Throws Error at the line of a bad address.
std::vector<os::Address> listeners_of(const Project& project);

/// What a build published: a script's asset by its name and its by-products' paths, any other by its products'.
std::vector<std::string> names_to_announce(const engine::Catalog& catalog, const engine::Report& report);
std::vector<std::string> names_to_announce(const engine::AssetReport& asset, std::string_view type);

/// Connects, writes a line for each name, and closes. Throws Error if nothing listens there.
void notify(const os::Address& listener, std::span<const std::string> names);

} // namespace smelt::front

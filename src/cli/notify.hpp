#pragma once

// Tells a running game what to reload, in Ampere's protocol.

#include "engine/catalog.hpp"
#include "engine/report.hpp"
#include "os/socket.hpp"

namespace smelt::cli {

/// What a build published: a script's asset by its name and its by-products' paths, any other by its products'.
std::vector<std::string> names_to_announce(const engine::Catalog& catalog, const engine::Report& report);

/// Connects, writes a line for each name, and closes. Throws Error if nothing listens there.
void notify(const os::Address& listener, std::span<const std::string> names);

} // namespace smelt::cli

#pragma once

#include "engine/action.hpp"
#include "engine/oracle.hpp"

namespace smelt::engine {

/// Supplies a compiler outside a build, with files and answers but no other assets. It keeps the references.
/// With `confined_to`, files outside that folder count as absent.
Supplier lone_supplier(const Oracle& oracle, const Asset& asset, std::size_t platform, std::string confined_to = {});

} // namespace smelt::engine

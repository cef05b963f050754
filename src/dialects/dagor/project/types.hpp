#pragma once

#include "engine/compiler.hpp"

namespace smelt::dagor {

/// Ships the asset's arguments, which are its resolved BLK.
constexpr const char* blk_type = "dagor_blk";
/// Makes nothing, for an asset that isn't exported.
constexpr const char* unshipped_type = "dagor_unshipped";
/// Hands a resolved BLK to another compiler as its source.
constexpr const char* handover_type = "dagor_handover";

/// The arguments of `handover_type`.
struct Handover {
    std::string type;
    std::string text;

    static auto fields(auto& self, auto& visit) { return visit(self.type, self.text); }
};

/// For the classes that have no compiler of their own.
std::vector<engine::Compiler> general_compilers();

} // namespace smelt::dagor

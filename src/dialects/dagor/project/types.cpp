#include "dialects/dagor/project/types.hpp"

#include "base/serial.hpp"
#include "engine/context.hpp"

namespace smelt::dagor {
namespace {

using engine::NamePattern;

constexpr const char* source_digest =
#include "dagor_project_digest.inc"
    ;

NamePattern blk_product() {
    return {NamePattern::Base::Name, ".blk"};
}

void ship_blk(engine::Context& context) {
    context.emit(blk_product(), to_bytes(context.arguments()));
}

void hand_over(engine::Context& context) {
    const auto handover = deserialize<Handover>(as_bytes(context.arguments()));
    context.derive(handover.type, context.settings(), {to_bytes(handover.text)}, NamePattern::own_name());
}

} // namespace

std::vector<engine::Compiler> general_compilers() {
    return {{.type = blk_type,
             .version = source_digest,
             .compile = ship_blk,
             .declare_products = [](const Settings&) { return std::vector{blk_product()}; },
             .internal = true},
            {.type = unshipped_type,
             .version = source_digest,
             .compile = [](engine::Context&) {},
             .internal = true,
             .only_checks = true},
            {.type = handover_type, .version = source_digest, .compile = hand_over, .internal = true}};
}

} // namespace smelt::dagor

#include "engine/lone_supplier.hpp"

#include "base/paths.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::engine {

Supplier lone_supplier(const Oracle& oracle, const Asset& asset, std::size_t platform, std::string confined_to) {
    return
        [&oracle, &asset, platform, folder = std::move(confined_to)](const Request& request) -> std::optional<Bytes> {
            if (request.kind == Request::Kind::OwnName) return to_bytes(asset.base_name());
            if (request.kind == Request::Kind::Question) return oracle.answer(asset, platform, request.name);
            if (request.kind != Request::Kind::File)
                throw Error(fmt::format("using '{}' needs a project", request.name));
            const std::string path = referenced_path(asset, request.name);
            const auto file = folder.empty() || is_within(path, folder) ? os::find_file("", path) : std::nullopt;
            return file ? std::optional(os::read_file(*file)) : std::nullopt;
        };
}

} // namespace smelt::engine

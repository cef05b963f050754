#include "dialects/cryengine/rc/delivery.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "engine/freshness.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

namespace smelt::cryengine::rc {
namespace {

void date_as(const std::string& path, const std::string& source) {
    std::error_code failure;
    const auto time = std::filesystem::last_write_time(source, failure);
    if (!failure && std::filesystem::last_write_time(path, failure) != time)
        std::filesystem::last_write_time(path, time, failure);
}

std::optional<Digest> digest_on_disk(const std::string& path, std::span<const engine::Product> known) {
    const auto last = std::ranges::find(known, path, &engine::Product::name);
    if (last != known.end() && os::stamp_of(path) == last->stamp) return last->digest;
    os::FileStamp unused;
    return engine::digest_of_file(path, unused);
}

std::vector<engine::Product> recall(const std::string& path) try {
    return deserialize<std::vector<engine::Product>>(os::read_file(path));
} catch (const Error&) {
    return {};
}

void write(const Job& job, const std::string& path, ByteView bytes) {
    os::write_file(path, bytes);
    job.session.created.push_back(path);
    job.session.log.say("Wrote " + path);
}

} // namespace

void put_file(const Job& job, const std::string& path, ByteView bytes, const std::string& source) {
    if (job.options.flag("refresh") || digest_on_disk(path, {}) != digest_of(bytes)) write(job, path, bytes);
    if (!source.empty()) date_as(path, source);
}

std::vector<std::string> Delivery::deliver(const Source& source, std::span<const engine::Product> products,
                                           const Blob& blob) {
    const std::string from = source.path(), root = job_.target_root(source);
    std::vector<std::string> paths;
    for (const engine::Product& product : products) {
        const std::string& path = paths.emplace_back(job_.options.locate(join_path(root, product.name)));
        if (os::real_path(path) == os::real_path(from))
            throw Error("its product would overwrite it", "give a /targetroot");
        const std::string& maker = makers_.emplace(fold_case(path), from).first->second;
        // Models may share a library of materials.
        if (maker != from && !path.ends_with(".mtl"))
            throw Error(fmt::format("'{}' makes '{}' too", maker, path), "rename one of them");
    }

    const std::string key = digest_of(serialize(from, root)).hex();
    const std::string memory =
        fmt::format("{}/.smelt/delivered/{}/{}", job_.session.folder, key.substr(0, 2), key.substr(2, 30));
    const std::vector<engine::Product> before = recall(memory);
    std::vector<engine::Product> now;
    const auto is_ours = [&](const std::string& path, const Digest& digest) {
        return std::ranges::any_of(before, [&](const auto& old) { return old.name == path && old.digest == digest; });
    };
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const auto found = digest_on_disk(paths[i], before);
        if (found && found != products[i].digest && paths[i].ends_with(".mtl") && !is_ours(paths[i], *found)) {
            const std::string& maker = makers_.at(fold_case(paths[i]));
            if (maker == from) job_.session.log.say(fmt::format("Kept {}, which may have been edited", paths[i]));
            if (maker != from)
                job_.session.log.warn(
                    fmt::format("'{}' has the materials of '{}', and may lack its own", paths[i], maker), from);
            continue;
        }
        if (found != products[i].digest || job_.options.flag("refresh"))
            write(job_, paths[i], blob(products[i].digest));
        date_as(paths[i], from);
        now.push_back({paths[i], products[i].digest, os::stamp_of(paths[i]).value_or(os::FileStamp{}).if_settled()});
    }
    for (const engine::Product& old : before) {
        const bool is_wanted = makers_.contains(fold_case(old.name));
        if (!is_wanted && digest_on_disk(old.name, before) == old.digest) os::remove_file(old.name);
    }
    if (serialize(now) != serialize(before)) os::write_file(memory, serialize(now));
    return paths;
}

} // namespace smelt::cryengine::rc

#include "script/plugins.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "script/plugin/description.hpp"
#include "script/plugin/library.hpp"
#include "script/plugin/run.hpp"

#include <algorithm>

namespace smelt::script {
namespace {

constexpr const char* source_digest =
#include "plugin_digest.inc"
    ;

/// The bytes of a definition.
struct PartAddress {
    std::string path;
    Digest digest;
    std::string name;

    static auto fields(auto& self, auto& visit) { return visit(self.path, self.digest, self.name); }
};

struct Loaded {
    Digest digest;
    plugin::PinnedFile file;
    std::vector<plugin::Part> parts;
};

Digest digest_of_plugin(const std::string& path) {
    const auto file = os::InputFile::if_present(path);
    if (!file) throw plugin::load_error(path, "there is no such file; build it first");
    return digest_of(file->read_all());
}

/// Each plugin is loaded once in a worker's life.
Loaded& load(const PartAddress& address) {
    static std::map<std::string, Loaded> plugins;
    if (const auto found = plugins.find(address.path); found != plugins.end()) {
        // The system would hand back the code that it has, whatever the file holds now.
        if (found->second.digest != address.digest) throw plugin::load_error(address.path, "an older build is loaded");
        found->second.file.check();
        return found->second;
    }
    Loaded loaded{address.digest, {address.path, address.digest}};
    loaded.file.check();
    try {
        loaded.parts = plugin::load_parts(address.path);
    } catch (const Error& error) {
        throw plugin::load_error(address.path, error.what());
    }
    return plugins.emplace(address.path, std::move(loaded)).first->second;
}

} // namespace

std::vector<PluginPart> describe_plugin(const std::string& path, const std::string& cache_folder, bool read_only) {
    const Digest digest = digest_of_plugin(path);
    const std::string version = std::string(source_digest) + ' ' + digest.hex();
    const std::string kept = join_path(cache_folder, digest_of(as_bytes(version)).hex());
    auto parts = plugin::read_description(kept);
    if (!parts) {
        parts = plugin::ask_for_description(path);
        plugin::PinnedFile(path, digest).check();
        if (!read_only) plugin::keep_description(kept, *parts);
    }

    std::vector<PluginPart> described;
    for (const plugin::Part& part : *parts) {
        const Bytes address = serialize(PartAddress{os::real_path(path), digest, part.name});
        described.push_back({.compiler = {.type = part.name,
                                          .summary = part.summary,
                                          .version = version,
                                          .options = {part.options.begin(), part.options.end()},
                                          .definition = engine::Definition{"plugin", std::string(as_text(address))}},
                             .extensions = part.extensions,
                             .imports_for = part.imports_for,
                             .asset_kinds = part.asset_kinds});
    }
    return described;
}

void serve_plugin_description(const std::string& path) {
    plugin::serve_description(path);
}

std::function<void(engine::Context&)> load_plugin_part(const std::string& definition) {
    const auto address = deserialize<PartAddress>(as_bytes(definition));
    Loaded& loaded = load(address);
    const auto part = std::ranges::find(loaded.parts, address.name, &plugin::Part::name);
    if (part == loaded.parts.end())
        throw plugin::load_error(address.path, "its parts differ from one load to the next");
    return [&loaded, part](engine::Context& context) {
        plugin::run_part(*part, context);
        // Copying over a library changes the code of those who have it loaded.
        loaded.file.check();
    };
}

} // namespace smelt::script

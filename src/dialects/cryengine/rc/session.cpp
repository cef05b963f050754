// Which converter gets which file.

#include "dialects/cryengine/rc/session.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/project/own_settings.hpp"
#include "dialects/cryengine/rc/batch.hpp"
#include "dialects/cryengine/rc/dialog.hpp"
#include "dialects/cryengine/rc/finder.hpp"
#include "edit/transaction.hpp"
#include "os/files.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

namespace smelt::cryengine::rc {
namespace {

bool is_one_of(const std::string& extension, std::string_view list) {
    return std::ranges::count(split(list, ' '), extension) > 0;
}

bool is_image(const Job& job, const Source& source) {
    const std::string extension = job.extension_for(source);
    if (is_one_of(extension, "tif tiff hdr")) return true;
    // A folder's PNGs and PSDs are more often what its TIFs were made from.
    return is_one_of(extension, "png tga bmp jpg jpeg psd exr webp") &&
           (!source.is_incidental || sidecar_of(source.path()));
}

void write_report(const Job& job, const Source& source) {
    const std::string path = source.path() + ".dump";
    os::write_file(path, as_bytes(debug_dump(os::read_file(source.path()))));
    job.session.log.say("Wrote " + path);
    job.session.created.push_back(path);
}

void show_or_save_settings(const Job& job, const Source& source) {
    const Options& options = job.options;
    const OwnSettings own(source.path());
    Properties settings = options.has("savesettings") ? parse_file_settings(options.text("savesettings")) : own.read();
    if (options.has("savepreset")) {
        if (!options.has("savesettings")) settings = own.read_for_editing();
        const auto preset = job.session.ini.find_preset(options.text("savepreset"));
        if (!preset) throw unknown_name("preset", options.text("savepreset"), job.session.ini.preset_names());
        settings["preset"] = *preset;
    }
    if (options.has("savesettings") || options.has("savepreset"))
        edit::Transaction{.writes = {{own.file, own.with(settings)}}}.commit({});
    job.session.log.say(fmt::format("{}: {}", source.path(), spell_file_settings(settings)));
}

void copy(const Job& job, const Source& source) {
    const std::string to = join_path(job.target_root(source), source.name);
    if (to == source.path()) return;
    put_file(job, to, os::read_file(source.path()), source.path());
    job.session.outcomes.push_back({source.path(), {to}});
}

/// Returns the type of its compiler, if it is left to one.
std::optional<std::string> dispatch(const Job& job, const Source& source) {
    const Options& options = job.options;
    const std::string extension = job.extension_for(source);
    const bool is_geometry = is_one_of(extension, "cgf cga chr skin");
    if (options.flag("copyonly")) {
        if (!options.has("targetroot")) throw Error("/copyonly needs a /targetroot");
        copy(job, source);
    } else if (options.flag("debugdump")) {
        if (is_geometry) write_report(job, source);
        if (!is_geometry && !source.is_incidental) throw Error("/debugdump is for geometry files");
    } else if (options.flag("showsettings") || options.has("savesettings") || options.has("savepreset")) {
        if (is_image(job, source)) show_or_save_settings(job, source);
        if (!is_image(job, source) && !source.is_incidental) throw Error("only images hold settings");
    } else if (is_image(job, source)) {
        if (!options.flag("userdialog") || !is_one_of(extension, "tif tiff")) return "cry_texture";
        show_dialog(job, source);
    } else if (is_one_of(extension, "dae fbx i_caf")) {
        return extension == "i_caf" ? "cry_animation" : "cry_model";
    } else if (is_geometry) {
        if (!describe_chunk_file(os::read_file(source.path()))) throw Error("this is no chunk file");
        if (job.session.platform.big_endian)
            throw Error("swapping a compiled file's bytes is not supported", "compile its source");
        copy(job, source);
    } else if (!source.is_incidental) {
        throw Error(fmt::format("files of type '{}' are not supported", extension));
    } else if (extension == "srf") {
        job.session.log.warn("files of type 'srf' are not supported", source.path());
    }
    return std::nullopt;
}

} // namespace

std::string Source::path() const {
    return join_path(root, name);
}

std::string Job::extension_for(const Source& source) const {
    return fold_case(trim(options.text("overwriteextension", std::string(extension_of(source.name))), "."));
}

std::string Job::target_root(const Source& source) const {
    return options.text("targetroot").empty() ? source.root : options.locate(options.text("targetroot"));
}

void run_job(const Job& job) {
    Log& log = job.session.log;
    std::vector<Task> tasks;
    for (const Source& source : find_sources(job)) {
        if (log.must_stop()) return;
        try {
            if (const auto type = dispatch(job, source)) tasks.push_back({source, *type});
        } catch (const Error& error) {
            log.report(error.diagnostic(), source.path());
        }
    }
    if (!log.must_stop()) compile(job, std::move(tasks));
}

} // namespace smelt::cryengine::rc

// Which converter gets which file.

#include "dialects/cryengine/rc/dispatch.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/models/dump.hpp"
#include "dialects/cryengine/project/own_settings.hpp"
#include "dialects/cryengine/rc/batch.hpp"
#include "dialects/cryengine/rc/dialog.hpp"
#include "dialects/cryengine/rc/finder.hpp"
#include "os/editing.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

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

bool has_sibling(const Source& source, const char* extension) {
    return os::find_file("", std::string(without_extension(source.path())) + extension).has_value();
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
    Properties settings = options.has("savesettings") ? parse_file_settings(options.text("savesettings"))
                          : options.has("savepreset") ? own.read_for_editing()
                                                      : own.read();
    if (options.has("savepreset")) {
        const auto preset = job.session.ini.find_preset(options.text("savepreset"));
        if (!preset) throw unknown_name("preset", options.text("savepreset"), job.session.ini.preset_names());
        settings["preset"] = *preset;
    }
    if (options.has("savesettings") || options.has("savepreset")) {
        if (settings.empty()) throw Error("/savesettings needs some settings");
        if (os::is_read_only(own.file)) throw Error("it is read-only", "check it out");
        os::replace_contents(own.file, own.with(settings));
    }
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
    } else if (is_one_of(extension, "dae fbx")) {
        return "cry_model";
    } else if (extension == "i_caf") {
        if (!source.is_incidental || has_sibling(source, ".animsettings")) return "cry_animation";
        job.session.log.say(source.path() + " is passed over until it has an .animsettings file");
    } else if (is_geometry) {
        if (source.is_incidental && (has_sibling(source, ".fbx") || has_sibling(source, ".dae"))) return std::nullopt;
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

std::vector<Task> dispatch_all(const Job& job, std::span<const Source> sources,
                               const std::function<bool(const Source&)>& is_wanted) {
    std::vector<Task> tasks;
    for (const Source& source : sources) {
        if (job.session.log.must_stop() || !is_wanted(source)) continue;
        try {
            if (const auto type = dispatch(job, source)) tasks.push_back({source, *type});
        } catch (const Error& error) {
            job.session.log.report(error.diagnostic(), source.path());
        }
    }
    return tasks;
}

} // namespace

void run_job(const Job& job) {
    const std::vector<Source> sources = find_sources(job);
    if (sources.empty()) job.session.log.say(fmt::format("No files match '{}'", job.filespec));
    const auto is_clip = [&](const Source& source) { return job.extension_for(source) == "i_caf"; };
    const auto first = dispatch_all(job, sources, std::not_fn(is_clip));
    compile(job, first);

    // Models may just have made more clips.
    const bool had_models = std::ranges::count(first, "cry_model", &Task::type) > 0 && !job.options.has("listfile");
    const Job again{job.session, job.filespec, job.overrides, job.options.with({{"skipmissing", "1"}})};
    compile(job, dispatch_all(job, had_models ? find_sources(again) : sources, is_clip));
}

} // namespace smelt::cryengine::rc

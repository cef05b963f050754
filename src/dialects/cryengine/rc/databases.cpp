#include "dialects/cryengine/rc/databases.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/rc/delivery.hpp"
#include "dialects/cryengine/rc/finder.hpp"
#include "edit/relative_path.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

namespace smelt::cryengine::rc {

std::string animation_config_folder(const Job& job, const std::string& root) {
    return job.options.locate(
        join_path(root, job.options.translate(job.options.text("animconfigfolder", "Animations"))));
}

std::string animation_root(const Job& job, const Source& source) {
    for (std::string folder = source.root; !job.options.has("sourceroot") && folder.size() > 1;
         folder = std::string(folder_of(folder))) {
        if (os::find_file(animation_config_folder(job, folder), "SkeletonList.xml")) return folder;
    }
    return source.root;
}

Databases::Databases(const Job& job, const Source& any_clip) : job_(job), root_(animation_root(job, any_clip)) {
    const auto file = os::find_file("", join_path(animation_config_folder(job, root_), "DBATable.json"));
    if (file) table_.emplace(os::read_file(*file), *file);
}

std::string Databases::name_of(const std::string& source_path) const {
    return std::string(without_extension(edit::relative_path(root_, source_path))) + ".caf";
}

std::string Databases::database_for(const std::string& source_path) const try {
    const auto settings = os::find_file("", std::string(without_extension(source_path)) + ".animsettings");
    if (!table_ || !settings) return "";
    return table_->database_for(name_of(source_path), read_animation_tags(os::read_file(*settings), *settings))
        .value_or("");
} catch (const Error&) {
    return ""; // Its compiler will say what is wrong.
}

void Databases::want(const Source& clip) {
    placed_[clip.path()] = database_for(clip.path());
}

std::vector<Source> Databases::companions() {
    std::set<std::string> touched;
    for (const auto& entry : placed_) touched.insert(entry.second);
    touched.erase("");
    std::vector<Source> others;
    for (const std::string& name : list_tree(job_, root_, root_)) {
        const Source clip{root_, name};
        if (fold_case(extension_of(name)) != ".i_caf" || placed_.contains(clip.path())) continue;
        const std::string database = database_for(clip.path());
        has_all_ &= touched.contains(database);
        if (!touched.contains(database)) continue;
        placed_[clip.path()] = database;
        others.push_back(clip);
    }
    return others;
}

bool Databases::take(const Source& clip, Bytes caf) {
    std::string database = placed_.at(clip.path());
    if (!database.empty() && !fits_in_database(caf)) {
        job_.session.log.warn(fmt::format("it stays out of '{}', because a database can't hold scale", database),
                              clip.path());
        database.clear();
    }
    clips_.push_back({name_of(clip.path()), std::move(caf), database});
    return !database.empty();
}

void Databases::write() {
    const bool big_endian = job_.session.platform.big_endian;
    const auto put = [&](const std::string& name, const std::function<Bytes()>& make) {
        const std::string path = job_.options.locate(join_path(job_.target_root({root_}), name));
        try {
            if (!stays_inside(normal_path(name)))
                throw Error(fmt::format("the database '{}' would lie outside the target root", name));
            put_file(job_, path, make(), "");
            job_.session.outcomes.push_back({join_path(root_, name), {path}});
        } catch (const Error& error) {
            job_.session.log.report(error.diagnostic(), path);
        }
    };
    std::map<std::string, std::vector<CompiledClip>> by_database;
    for (const CompiledClip& clip : clips_) {
        if (!clip.database.empty()) by_database[fold_case(normal_path(clip.database))].push_back(clip);
    }
    for (const auto& entry : by_database)
        put(entry.second.front().database, [&] { return write_database(entry.second, big_endian); });
    if (has_all_ && !clips_.empty())
        put("Animations/Animations.img", [&] { return write_animation_index(clips_, big_endian); });
}

} // namespace smelt::cryengine::rc

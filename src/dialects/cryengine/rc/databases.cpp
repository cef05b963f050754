#include "dialects/cryengine/rc/databases.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/cryengine/rc/delivery.hpp"
#include "dialects/cryengine/rc/finder.hpp"
#include "edit/relative_path.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::cryengine::rc {

std::string animation_config_folder(const Job& job, const std::string& root) {
    return job.options.locate(
        join_path(root, job.options.translate(job.options.text("animconfigfolder", "Animations"))));
}

std::string animation_root(const Job& job, const Source& source) {
    std::vector<std::string> candidates{source.root};
    for (const std::string& root : job.options.list("sourceroot"))
        candidates.push_back(job.options.locate_folder(root));
    while (!job.options.has("sourceroot") && candidates.back().size() > 1)
        candidates.emplace_back(std::string(folder_of(candidates.back())));
    for (std::string& folder : candidates) {
        if (os::find_file(animation_config_folder(job, folder), "SkeletonList.xml")) return std::move(folder);
    }
    return source.root;
}

std::string database_root(const Job& job, const Source& clip) {
    return job.target_root(job.options.has("sourceroot") ? clip : Source{animation_root(job, clip)});
}

Databases::Databases(const Job& job, const Source& any_clip) : job_(job), target_(database_root(job, any_clip)) {
    const std::string main_root = animation_root(job, any_clip);
    for (const std::string& given : job.options.list("sourceroot")) {
        std::string root = job.options.locate_folder(given);
        if (job.target_root({root}) == target_) roots_.push_back(std::move(root));
    }
    if (roots_.empty()) roots_.push_back(main_root);
    const auto file = os::find_file("", join_path(animation_config_folder(job, main_root), "DBATable.json"));
    if (file) table_.emplace(os::read_file(*file), *file);
}

std::string Databases::name_of(const Source& clip) const {
    const std::string name =
        job_.options.has("sourceroot") ? clip.name : edit::relative_path(roots_.front(), clip.path());
    return std::string(without_extension(name)) + ".caf";
}

std::string Databases::database_for(const Source& clip) const {
    const auto settings = os::find_file("", std::string(without_extension(clip.path())) + ".animsettings");
    if (!table_ || !settings) return "";
    try {
        return table_->database_for(name_of(clip), read_animation_tags(os::read_file(*settings), *settings))
            .value_or("");
    } catch (const Error&) {
        // Its compiler will say what is wrong, if it belongs to a database of this run.
        return table_->database_for(name_of(clip), {}).value_or("");
    }
}

void Databases::want(const Source& clip) {
    placed_[name_of(clip)] = database_for(clip);
}

std::vector<Source> Databases::companions() {
    std::set<std::string> touched;
    for (const auto& entry : placed_) touched.insert(entry.second);
    touched.erase("");
    std::vector<Source> others;
    for (const std::string& root : roots_) {
        for (const std::string& name : list_tree(job_, root, root)) {
            const Source clip{root, name};
            if (fold_case(extension_of(name)) != ".i_caf" || placed_.contains(name_of(clip))) continue;
            const std::string database = database_for(clip);
            has_all_ &= touched.contains(database);
            if (!touched.contains(database)) continue;
            placed_[name_of(clip)] = database;
            others.push_back(clip);
        }
    }
    return others;
}

bool Databases::take(const Source& clip, Bytes caf) {
    std::string database = std::exchange(placed_.at(name_of(clip)), "");
    if (!database.empty() && !fits_in_database(caf)) {
        job_.session.log.warn(fmt::format("it stays out of '{}', because a database can't hold scale", database),
                              clip.path());
        database.clear();
    }
    clips_.push_back({name_of(clip), std::move(caf), database});
    return !database.empty();
}

void Databases::write() {
    const bool big_endian = job_.session.platform.big_endian;
    const auto put = [&](const std::string& name, bool is_whole, const std::function<Bytes()>& make) {
        const std::string path = job_.options.locate(join_path(target_, name));
        if (!is_whole && os::stamp_of(path))
            return job_.session.log.say(fmt::format("Kept {}, because one of its clips failed", path));
        try {
            if (!stays_inside(normal_path(name)))
                throw Error(fmt::format("the database '{}' would lie outside the target root", name));
            put_file(job_, path, make(), "");
            job_.session.outcomes.push_back({join_path(roots_.front(), name), {path}});
        } catch (const Error& error) {
            job_.session.log.report(error.diagnostic(), path);
        }
    };
    std::map<std::string, std::vector<CompiledClip>> by_database;
    for (const CompiledClip& clip : clips_) {
        if (!clip.database.empty()) by_database[fold_case(normal_path(clip.database))].push_back(clip);
    }
    for (const auto& entry : by_database) {
        const auto is_missing = [&](const auto& placed) {
            return fold_case(normal_path(placed.second)) == entry.first;
        };
        put(entry.second.front().database, std::ranges::none_of(placed_, is_missing),
            [&] { return write_database(entry.second, big_endian); });
    }
    if (!has_all_ || clips_.empty()) return;
    put("Animations/Animations.img", clips_.size() == placed_.size(),
        [&] { return write_animation_index(clips_, big_endian); });
}

} // namespace smelt::cryengine::rc

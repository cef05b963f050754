#include "edit/move.hpp"

#include "base/paths.hpp"
#include "edit/inspect.hpp"
#include "edit/mending.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "project/level_files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::edit {
namespace {

bool has_extension(std::string_view path, std::string_view extension) {
    return fold_case(extension_of(path)) == extension;
}

struct Mover {
    const project::Config& config;
    const project::Inventory& inventory;
    const Survey& survey;
    engine::Executor& executor;
    MovePlan plan;
    std::set<std::string> carried;

    void add_move(const std::string& from, const std::string& to) {
        const auto other = os::find_file("", to);
        if ((other && *other != from) || os::is_folder(to))
            throw Error(fmt::format("'{}' is in the way", other.value_or(to)));
        if (from != to) plan.changes.moves[from] = to;
    }

    void move_folder(const std::string& from, const std::string& to) {
        for (const std::string& file : survey.files) {
            if (is_within(file, from)) add_move(file, to + file.substr(from.size()));
        }
    }

    /// The asset file of an asset's own, such as tank.asset, if it names no source and so must stay beside that.
    static const project::AssetFile* beside_its_source(const User& user) {
        const auto* file = static_cast<const project::AssetFile*>(user.choice.asset_file);
        const bool is_implied =
            file && file->source.empty() && extension_of(without_extension(file->place.file)).empty();
        return is_implied ? file : nullptr;
    }

    /// Along go its asset file and whatever is named after its stem for its sake: the asset files of its parts,
    /// materials that replace its own, and levels of detail.
    void move_file(const std::string& from, const std::string& to) {
        add_move(from, to);
        if (const auto sidecar = os::find_file("", from + ".asset")) add_move(*sidecar, to + ".asset");
        const auto owner = std::ranges::find_if(survey.users, [&](const User& user) {
            return user.source() == from || (beside_its_source(user) && user.choice.asset_file->place.file == from);
        });
        if (owner == survey.users.end()) return;

        const bool has_levels = owner->type == "model" && !owner->settings().tables("lod").empty();
        const std::string stem(has_levels ? project::without_level(from) : without_extension(from));
        const std::string new_stem(has_levels ? project::without_level(to) : without_extension(to));
        const auto follow = [&](const std::string& file) {
            if (file != from && fold_case(file.substr(0, stem.size())) == fold_case(stem))
                add_move(file, new_stem + file.substr(stem.size()));
        };
        if (const project::AssetFile* file = beside_its_source(*owner)) {
            follow(file->place.file);
            follow(owner->source());
        }
        for (const auto& part : inventory.parts) {
            const std::string& file = part.second->place.file;
            if (fold_case(normal_path(join_path(folder_of(file), part.second->part_of))) == fold_case(owner->source()))
                follow(file);
        }
        if (owner->type != "model") return;
        for (const std::string& file : survey.files) {
            const std::string_view plain = has_extension(file, ".asset") ? without_extension(file) : file;
            if (has_extension(plain, ".material") && fold_case(folder_of(file)) == fold_case(stem)) follow(file);
            const bool is_level =
                has_levels && project::level_of(file) && fold_case(project::without_level(file)) == fold_case(stem);
            if (is_level && has_extension(file, fold_case(extension_of(owner->source())))) follow(file);
        }
    }

    /// A glTF's buffers and an OBJ's materials keep their place beside it, so that its bytes needn't change.
    void take_needed_files(const std::string& from, const std::string& to) {
        const project::Rule* rule = built_in_rule_for(config, from);
        if (!rule || config.type_behind(rule->compiler)->type != "model" || folder_of(from) == folder_of(to)) return;
        const engine::Recipe recipe(*rule->compiler, complete_settings(rule->compiler->options));
        for (const std::string& name : inspect(config, executor, recipe, from).needed_files) {
            const std::string file = os::find_file("", normal_path(join_path(folder_of(from), name))).value();
            const std::string beside = normal_path(join_path(folder_of(to), name));
            if (!is_within(beside, config.source))
                throw Error(fmt::format("its '{}' would lie outside '{}'", name, config.source));
            if (!carried.insert(file).second || (os::stamp_of(beside) && os::read_file(beside) == os::read_file(file)))
                continue;
            add_move(file, beside);
            if (may_serve_another(file)) {
                plan.changes.moves.erase(file);
                plan.changes.writes[beside] = os::read_file(file);
            }
        }
    }

    bool may_serve_another(const std::string& file) const {
        return std::ranges::any_of(survey.users, [&](const User& user) {
            if (plan.changes.moves.contains(user.source())) return false;
            return user.was_built ? user.files.contains(file)
                                  : user.type == "model" && folder_of(user.source()) == folder_of(file);
        });
    }
};

} // namespace

MovePlan plan_move(const project::Config& config, const project::Inventory& inventory, engine::Workspace& workspace,
                   engine::Executor& executor, const std::string& from, const std::string& to) {
    if (is_within(to, config.output)) throw Error(fmt::format("'{}' is in the output folder", to));
    const Survey survey(config, inventory, workspace);
    Mover mover{config, inventory, survey, executor};
    if (os::is_folder(from)) {
        mover.move_folder(from, to);
    } else {
        mover.move_file(from, to);
        for (const auto& [file, place] : std::map(mover.plan.changes.moves)) mover.take_needed_files(file, place);
    }
    mend_references(mover.plan, survey, config.source, mover.carried);
    return std::move(mover.plan);
}

} // namespace smelt::edit

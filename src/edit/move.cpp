#include "edit/move.hpp"

#include "base/paths.hpp"
#include "edit/inspect.hpp"
#include "edit/mending.hpp"
#include "edit/relative_path.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::edit {
namespace {

/// Links to folders count as files, so that they move whole and can't lead in a loop.
void list_files(const std::string& folder, std::vector<std::string>& files) {
    for (const os::FolderEntry& entry : os::list_folder(folder)) {
        const std::string path = join_path(folder, entry.name);
        entry.is_folder && !entry.is_link ? list_files(path, files) : files.push_back(path);
    }
}

bool has_extension(std::string_view path, std::string_view extension) {
    return fold_case(extension_of(path)) == extension;
}

/// What an asset used when it was last built, from the root, in the disk's spelling.
struct Uses {
    std::set<std::string> files;
    std::set<std::string> required_sources;
};

class Mover {
public:
    Mover(const project::Config& config, const project::Inventory& inventory, engine::Workspace& workspace)
        : config_(config), inventory_(inventory), assets_(inventory.catalog.assets), uses_(assets_.size()) {
        list_files(config.source, files_);
        const engine::AssetIndex index(inventory.catalog);
        engine::Record record;
        for (const std::string& platform : workspace.state().platforms()) {
            for (std::size_t i = 0; i < assets_.size(); ++i) {
                if (workspace.state().table(platform).find(assets_[i].name, record)) note_uses(uses_[i], record, index);
            }
        }
    }

    MovePlan plan(engine::Executor& executor, const std::string& from, const std::string& to) {
        if (os::is_folder(from)) {
            for (const std::string& file : files_) {
                if (is_within(file, from)) add_move(file, to + file.substr(from.size()));
            }
        } else {
            move_with_belongings(from, to);
            take_needed_files(executor, from, to);
        }
        mend_settings();
        for (std::size_t i = 0; i < assets_.size(); ++i) mend_source(i);
        return std::move(plan_);
    }

private:
    void note_uses(Uses& uses, const engine::Record& record, const engine::AssetIndex& index) const {
        for (const engine::Input& input : record.inputs) {
            if (input.kind != engine::Input::Kind::File || !input.digest) continue;
            if (const auto file = os::find_file("", input.name)) uses.files.insert(*file);
        }
        for (const std::string& name : record.requirements) {
            if (const auto used = index.find_if_any(name.substr(0, name.rfind('#'))))
                uses.required_sources.insert(assets_[*used].source);
        }
    }

    const std::string& type_of(const engine::Asset& asset) const {
        return config_.type_behind(asset.recipes->front().compiler)->type;
    }

    void add_move(const std::string& from, const std::string& to) {
        const auto other = os::find_file("", to);
        if ((other && *other != from) || os::is_folder(to))
            throw Error(fmt::format("'{}' is in the way", other.value_or(to)));
        if (from != to) plan_.changes.moves[from] = to;
    }

    /// Its asset file, and whatever is named after its stem for its sake: parts' asset files, materials that replace
    /// its own, and levels of detail.
    void move_with_belongings(const std::string& from, const std::string& to) {
        add_move(from, to);
        const std::string stem(without_extension(from)), new_stem(without_extension(to));
        if (const auto sidecar = os::find_file("", from + ".asset")) add_move(*sidecar, to + ".asset");
        const auto follow = [&](const std::string& file) {
            if (fold_case(file.substr(0, stem.size())) == fold_case(stem))
                add_move(file, new_stem + file.substr(stem.size()));
        };
        for (const auto& part : inventory_.parts) {
            const std::string& file = part.second->place.file;
            if (fold_case(normal_path(join_path(folder_of(file), part.second->part_of))) == fold_case(from))
                follow(file);
        }
        const auto asset = std::ranges::find(assets_, from, &engine::Asset::source);
        if (asset == assets_.end() || type_of(*asset) != "model") return;
        const bool has_levels = !asset->recipes->front().settings.tables("lod").empty();
        for (const std::string& file : files_) {
            const std::string_view material = has_extension(file, ".asset") ? without_extension(file) : file;
            if (has_extension(material, ".material") && fold_case(folder_of(file)) == fold_case(stem)) follow(file);
            if (has_levels && file.starts_with(stem + ".lod") && extension_of(file) == extension_of(from)) follow(file);
        }
    }

    /// A glTF's buffers and an OBJ's materials keep their place beside it, so that its bytes needn't change.
    void take_needed_files(engine::Executor& executor, const std::string& from, const std::string& to) {
        const auto asset = std::ranges::find(assets_, from, &engine::Asset::source);
        if (asset == assets_.end() || type_of(*asset) != "model" || folder_of(from) == folder_of(to)) return;
        for (const std::string& name : inspect(config_, executor, asset->recipes->front(), from).needed_files) {
            const std::string file = os::find_file("", normal_path(join_path(folder_of(from), name))).value();
            const std::string beside = normal_path(join_path(folder_of(to), name));
            if (!is_within(beside, config_.source))
                throw Error(fmt::format("its '{}' would lie outside '{}'", name, config_.source));
            carried_.insert(file);
            if (os::stamp_of(beside) && os::read_file(beside) == os::read_file(file)) continue;
            add_move(file, beside);
            if (may_serve_another(file, from)) {
                plan_.changes.moves.erase(file);
                plan_.changes.writes[beside] = os::read_file(file);
            }
        }
    }

    /// Without a record to say otherwise, a file serves only the model that it is named after.
    bool may_serve_another(const std::string& file, const std::string& model) const {
        bool is_read = false;
        for (std::size_t i = 0; i < assets_.size(); ++i) {
            if (uses_[i].files.contains(file) && assets_[i].source != model) return true;
            is_read |= uses_[i].files.contains(file);
        }
        return !is_read && fold_case(without_extension(file)) != fold_case(without_extension(model));
    }

    void mend_settings() {
        std::map<std::string, std::string> source_by_asset_file;
        for (std::size_t i = 0; i < inventory_.choices.size(); ++i) {
            const project::Instructions* file = inventory_.choices[i].asset_file;
            if (file) source_by_asset_file[file->place.file] = assets_[i].source;
        }
        for (const std::string& file : files_) {
            if (!has_extension(file, ".material") && !has_extension(file, ".asset") &&
                fold_case(file_name_of(file)) != ".smelt.toml")
                continue;
            std::vector bases{file};
            if (source_by_asset_file.contains(file)) bases.push_back(source_by_asset_file[file]);
            try {
                mender_.mend_toml(file, bases);
            } catch (const Error& error) {
                plan_.warnings.push_back(
                    {Severity::Warning, {file}, fmt::format("its references weren't checked: {}", error.what())});
            }
        }
        if (const auto file = os::find_file("", std::string(project::project_file_name))) mender_.mend_toml(*file, {});
    }

    /// References that aren't in TOML: a model's textures, a shader's includes.
    void mend_source(std::size_t position) {
        const engine::Asset& asset = assets_[position];
        const Uses& uses = uses_[position];
        const project::Instructions* given = inventory_.choice_for(position).asset_file;
        const std::string asset_file = given ? given->place.file : asset.source + ".asset";
        for (const std::string& file : uses.required_sources) {
            // One that only changes folder is still found by its name.
            const bool is_renamed = fold_case(file_name_of(mender_.moved(file))) != fold_case(file_name_of(file));
            if (is_renamed && type_of(asset) == "model" && is_texture(file)) redirect(asset_file, asset.source, file);
        }
        for (const std::string& file : uses.files) {
            const bool stays = mender_.moved(file) == file;
            if (carried_.contains(file) || (stays && mender_.moved(asset.source) == asset.source)) continue;
            bool is_mended = mender_.mend_quoted(asset.source, file) || mender_.is_rewritten(asset_file);
            for (const std::string& reader : uses.files) is_mended |= mender_.mend_quoted(reader, file);
            const bool keeps_its_way = relative_path(folder_of(mender_.moved(asset.source)), mender_.moved(file)) ==
                                       relative_path(folder_of(asset.source), file);
            if (is_mended || stays || keeps_its_way) continue;
            plan_.warnings.push_back({Severity::Warning,
                                      {mender_.moved(asset.source)},
                                      fmt::format("it reads '{}', and must be told of the move by hand", file)});
        }
    }

    bool is_texture(const std::string& file) const {
        const auto asset = std::ranges::find(assets_, file, &engine::Asset::source);
        return type_of(*asset) == "texture";
    }

    void redirect(const std::string& asset_file, const std::string& model, const std::string& texture) {
        // A model that moves with no asset file gets its new one at its new place.
        const bool is_new = !os::stamp_of(asset_file);
        mender_.redirect_texture(is_new ? mender_.moved(model) + ".asset" : asset_file, model, texture);
    }

    const project::Config& config_;
    const project::Inventory& inventory_;
    const std::vector<engine::Asset>& assets_;
    std::vector<Uses> uses_;
    std::vector<std::string> files_;
    std::set<std::string> carried_;
    MovePlan plan_;
    Mender mender_{plan_.changes, config_.source};
};

} // namespace

MovePlan plan_move(const project::Config& config, const project::Inventory& inventory, engine::Workspace& workspace,
                   engine::Executor& executor, const std::string& from, const std::string& to) {
    return Mover(config, inventory, workspace).plan(executor, from, to);
}

} // namespace smelt::edit

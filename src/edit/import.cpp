#include "edit/import.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "base/uuid.hpp"
#include "compilers/model_options.hpp"
#include "edit/inspect.hpp"
#include "edit/relative_path.hpp"
#include "edit/toml_text.hpp"
#include "os/files.hpp"
#include "os/folders.hpp"
#include "project/level_files.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::edit {
namespace {

engine::Recipe recipe_for(const project::Config& config, const project::Inventory& inventory, const std::string& name) {
    std::vector<int> matches;
    config.rules.patterns.match(name, matches);
    const project::Choice choice{built_in_rule_for(config, name),
                                 matches.empty() ? nullptr : &config.rules.rules[matches.front()]};
    if (!choice.compiler()) {
        throw Error(fmt::format("nothing imports '{}'", file_name_of(name)),
                    "give its kind a rule in smelt.toml, or a plugin");
    }
    return {*choice.compiler(), resolve(config, choice, inventory.catalog.platforms.front(), {}).settings};
}

class Planner {
public:
    Planner(const project::Config& config, const project::Inventory& inventory, const ImportRequest& request)
        : config_(config), inventory_(inventory), request_(request), kinds_(request.kinds),
          name_(join_path(request.folder, file_name_of(request.file))) {}

    ImportPlan plan(engine::Executor& executor) {
        const std::string place = as_on_disk(join_path(config_.source, name_));
        if (is_within(place, config_.output)) throw Error(fmt::format("'{}' is in the output folder", place));
        const auto& assets = inventory_.catalog.assets;
        const auto known = std::ranges::find(assets, place, &engine::Asset::source);
        const engine::Recipe recipe =
            known == assets.end() ? recipe_for(config_, inventory_, name_) : known->recipes->front();
        const std::string& type = config_.type_behind(recipe.compiler)->type;
        Inspection found = inspect(config_, executor, recipe, request_.file, request_.confined_to);
        plan_.warnings = std::move(found.warnings);
        add_file(request_.file, name_);
        for (const std::string& file : found.needed_files) add_needed_file(file);
        for (ImportPlan::File& file : plan_.files) file.is_vital = true;

        // A coarser level of detail belongs to the asset of the finest.
        const bool is_level = project::level_of(name_).value_or(0) > 0 &&
                              os::find_file("", std::string(project::without_level(place)) + ".asset");
        if (is_level && known == assets.end()) return std::move(plan_);
        if (known == assets.end()) refuse_rival(type);
        if (type == "model") plan_.parts = request_.kinds;
        if (type == "model" && kinds_.empty()) kinds_ = recipe.settings.texts("parts");
        add_assets(type, known == assets.end() ? name_ : known->name, found.model);
        return std::move(plan_);
    }

private:
    void add_assets(const std::string& type, const std::string& own_name, const compilers::ModelContents& model) {
        // A model's own asset file is its mesh's, and says which other kinds to make even if the mesh isn't one.
        const bool makes_mesh = !model.parts.empty() && model.parts.front().kind == "mesh" && wants("mesh");
        add_asset(makes_mesh ? "mesh" : type, own_name);
        for (const auto& part : model.parts) add_part(own_name, part);
        for (const auto& image : model.image_files) add_image(image);
        if (!wants(plan_.assets.front().kind) && plan_.assets.size() == 1) {
            throw Error(Place{request_.file}, "it holds no " + join(kinds_, " or "));
        }
    }

    /// Two models with one stem would claim the same products, and both would fail.
    void refuse_rival(const std::string& type) const {
        for (const engine::Asset& asset : inventory_.catalog.assets) {
            if (type != "model" || config_.type_behind(asset.recipes->front().compiler)->type != type) continue;
            if (fold_case(without_extension(asset.base_name())) != fold_case(without_extension(name_))) continue;
            throw Error(Place{request_.file}, fmt::format("it would make the same products as '{}'", asset.source),
                        "rename it, or import it into another folder");
        }
    }

    /// Where the project has this very image already, if anywhere. A build finds it by its name alone.
    std::optional<std::string> copy_in_project(const std::string& file) const {
        for (const engine::Asset& asset : inventory_.catalog.assets) {
            const bool is_namesake = fold_case(file_name_of(asset.name)) == fold_case(file_name_of(file)) &&
                                     asset.source.ends_with(asset.name);
            if (is_namesake && os::read_file(asset.source) == os::read_file(file)) return asset.name;
        }
        return std::nullopt;
    }

    bool wants(const std::string& kind) const { return kinds_.empty() || std::ranges::count(kinds_, kind) > 0; }

    std::optional<std::string> beside_source(const std::string& path) const {
        const std::string file = normal_path(join_path(folder_of(request_.file), path));
        if (!request_.confined_to.empty() && !is_within(file, request_.confined_to)) return std::nullopt;
        return os::find_file("", file);
    }

    /// Returns whether it wasn't in the plan yet.
    bool add_file(const std::string& from, const std::string& name) {
        using State = ImportPlan::File::State;
        const std::string to = as_on_disk(join_path(config_.source, name));
        const auto planned =
            std::ranges::find(plan_.files, fold_case(to), [](const auto& file) { return fold_case(file.to); });
        if (planned != plan_.files.end() && os::read_file(planned->from) == os::read_file(from)) return false;
        if (planned != plan_.files.end())
            throw Error(fmt::format("'{}' and '{}' would both become '{}'", planned->from, from, to));
        plan_.files.push_back({from, to,
                               !os::stamp_of(to)                          ? State::New
                               : os::read_file(to) == os::read_file(from) ? State::Same
                                                                          : State::Clashes});
        return true;
    }

    void add_needed_file(const std::string& path) {
        const std::string name = normal_path(join_path(request_.folder, path));
        if (!stays_inside(name)) {
            throw Error(Place{request_.file},
                        fmt::format("it needs '{}', which would lie outside '{}'", path, config_.source),
                        "import it into a deeper folder with --to");
        }
        add_file(beside_source(path).value(), name);
    }

    void add_asset(const std::string& kind, const std::string& name, std::string settings = {}) {
        plan_.assets.push_back(
            {kind, name, as_on_disk(join_path(config_.source, name + ".asset")), std::move(settings)});
    }

    void add_part(const std::string& own_name, const compilers::ModelContents::Part& part) {
        const std::string name = std::string(without_extension(own_name)) + part.suffix;
        const bool is_replaced = os::find_file(config_.source, name).has_value();
        if (part.kind == "mesh" || !wants(part.kind) || is_replaced) return;
        add_asset(part.kind, name, "part_of = " + toml_string(relative_path(folder_of(name), name_)));
    }

    void add_image(const compilers::ModelContents::ImageFile& image) {
        if (!wants("texture")) return;
        for (const std::string& place : image.places) {
            const auto file = beside_source(place);
            if (!file) continue;
            const auto known = copy_in_project(*file);
            const std::string name =
                known.value_or(join_path(request_.folder, stays_inside(place) ? place : file_name_of(*file)));
            // Others may use a texture that is here already as it is, and a slot gets a variant anyway.
            const bool is_new = !os::find_file(config_.source, name);
            const project::Rule* guess = built_in_rule_for(config_, name);
            const bool needs_preset = is_new && guess && guess->preset == "color" && guess->settings.empty() &&
                                      !image.preset.empty() && image.preset != "color";
            if (add_file(*file, name))
                add_asset("texture", name, needs_preset ? "preset = " + toml_string(image.preset) : "");
            return;
        }
        plan_.warnings.push_back(
            {Severity::Warning,
             {request_.file},
             fmt::format("a texture wasn't imported; Smelt looked for '{}'", join(image.places, "', '"))});
    }

    const project::Config& config_;
    const project::Inventory& inventory_;
    const ImportRequest& request_;
    std::vector<std::string> kinds_;
    const std::string name_;
    ImportPlan plan_;
};

std::string spell_list(std::span<const std::string> texts) {
    std::vector<std::string> spelled(texts.size());
    std::ranges::transform(texts, spelled.begin(), toml_string);
    return join(spelled, ", ");
}

/// Adds the kinds that an earlier import left out.
void widen_parts(std::string& text, const TomlNode& document, std::vector<std::string> kinds) {
    const TomlNode* parts = find_key(document, "parts");
    const auto* before = parts ? std::get_if<std::vector<std::string>>(&parts->held) : nullptr;
    if (!before) return;
    std::erase_if(kinds, [&](const std::string& kind) { return std::ranges::count(*before, kind) > 0; });
    kinds.insert(kinds.begin(), before->back());
    if (kinds.size() > 1) replace_string(text, parts->place.line, before->back(), spell_list(kinds));
}

} // namespace

ImportPlan plan_import(const project::Config& config, const project::Inventory& inventory, engine::Executor& executor,
                       const ImportRequest& request) {
    return Planner(config, inventory, request).plan(executor);
}

std::string as_on_disk(const std::string& path) {
    return os::find_file("", path).value_or(path);
}

std::vector<std::string> read_kinds(std::span<const std::string> given) {
    const std::vector<std::string> valid(compilers::model_part_kinds.begin(), compilers::model_part_kinds.end());
    std::vector<std::string> kinds;
    for (const std::string& list : given) {
        for (const auto word : split(list, ',')) {
            const std::string kind = fold_case(trim(word));
            if (std::ranges::count(valid, kind) == 0) throw unknown_name("type", kind, valid);
            if (std::ranges::count(kinds, kind) == 0) kinds.push_back(kind);
        }
    }
    return kinds;
}

std::vector<std::string> settle_clashes(ImportPlan& plan,
                                        const std::function<bool(const ImportPlan::File&)>& may_overwrite) {
    std::vector<std::string> skipped;
    for (const ImportPlan::File& file : plan.files) {
        if (file.state != ImportPlan::File::State::Clashes || may_overwrite(file)) continue;
        skipped.push_back(file.to);
        if (!file.is_vital) continue;
        plan = {};
        break;
    }
    std::erase_if(plan.files, [&](const auto& file) { return std::ranges::count(skipped, file.to) > 0; });
    return skipped;
}

Transaction changes_for(const ImportPlan& plan) {
    Transaction changes;
    for (const ImportPlan::File& file : plan.files) {
        if (file.state != ImportPlan::File::State::Same) changes.writes[file.to] = os::read_file(file.from);
    }
    for (const ImportPlan::Asset& asset : plan.assets) {
        if (asset.asset_file.empty()) continue;
        const bool is_own = &asset == &plan.assets.front(), is_new = !os::stamp_of(asset.asset_file);
        const std::string before(is_new ? "" : as_text(os::read_file(asset.asset_file)));
        const TomlNode document = parse_toml(before, asset.asset_file);
        std::string text = before;
        if (is_own) widen_parts(text, document, plan.parts);
        if (!find_key(document, "id")) prepend_line(text, "id = " + toml_string(random_uuid()));
        if (is_new && !asset.settings.empty()) append_lines(text, {asset.settings});
        if (is_new && is_own && !plan.parts.empty()) append_lines(text, {"parts = [" + spell_list(plan.parts) + ']'});
        if (text != before) changes.writes[asset.asset_file] = to_bytes(text);
    }
    return changes;
}

} // namespace smelt::edit

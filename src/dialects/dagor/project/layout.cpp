#include "dialects/dagor/project/layout.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "dialects/dagor/project/own_file.hpp"
#include "dialects/dagor/project/packs.hpp"
#include "engine/build.hpp"
#include "engine/references.hpp"
#include "project/file_names.hpp"
#include "project/requests.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace smelt::dagor {
namespace {

std::vector<Platform> platforms_for(const project::Config& config, std::span<const std::string> names) {
    std::vector<Platform> platforms;
    platforms.reserve(names.size());
    for (const std::string& name : names) platforms.push_back(platform_for(config, name));
    return platforms;
}

class ProjectLayout final : public project::Dialect {
public:
    ProjectLayout(const project::Config& config, const project::ScanOptions& options, script::Script* script)
        : config_(config), options_(options), script_(script),
          translator_(application_, config.compilers, platforms_for(config, options.platforms), script) {}

    project::Inventory scan() override {
        project::Inventory inventory{.catalog = {options_.platforms}};
        engine::Catalog& catalog = inventory.catalog;
        choose_folders(catalog);
        if (script_) project::serve_script(catalog, config_, options_, *script_);

        std::vector<std::string> excluded = options_.excluded_folders;
        excluded.push_back(config_.output);
        found_ = find_assets(application_, files_, std::move(excluded));
        for (const Description& asset : found_.assets) {
            by_name_.emplace(fold_case(asset.name), catalog.assets.size());
            add_pack(asset, catalog.assets.emplace_back(translator_.translate(asset, files_)));
        }
        tell_namesakes_apart(catalog);
        serve(catalog);
        list_unmatched(inventory);

        inventory.diagnostics = found_.unreadable;
        for (const Diagnostic& one : found_.unreadable) catalog.unreadable_folders.push_back(one.place.file);
        std::ranges::copy(files_.warnings, std::back_inserter(inventory.diagnostics));
        return inventory;
    }

    bool holds_settings(std::string_view path) const override { return project::ends_with_any_case(path, ".blk"); }

    std::vector<std::string> project_files() const override {
        std::vector<std::string> files(files_.included.begin(), files_.included.end());
        files.push_back(application_.file);
        // Those in a base that lies outside the watched folder.
        for (const Description& asset : found_.assets) {
            if (!asset.rule && !is_within(asset.file, config_.source)) files.push_back(asset.file);
        }
        for (const Folder& folder : found_.folders) {
            if (!is_within(folder.path, config_.source)) files.push_back(join_path(folder.path, ".folder.blk"));
        }
        return files;
    }

    project::ForeignSettings settings_of(const engine::Catalog&, engine::Target target) const override {
        if (target.asset >= found_.assets.size()) return {"a request"};
        return describe_settings(found_.assets[target.asset], translator_, target.platform);
    }

    std::vector<const engine::Compiler*> editable_types() const override {
        std::vector<const engine::Compiler*> types;
        for (const char* type : {"dagor_tex", "dagor_model", "dagor_skeleton"})
            types.push_back(&compiler_for(config_.compilers, type));
        return types;
    }

    project::EditedSettings edit(const engine::Catalog& catalog, std::size_t asset,
                                 const project::SettingChanges& changes) const override {
        if (asset >= found_.assets.size() || !translator_.built_in_for(found_.assets[asset]))
            return Dialect::edit(catalog, asset, changes);
        return edit_settings(found_.assets[asset], catalog.assets[asset].source, translator_, files_.fresh(), changes);
    }

    std::optional<project::Shipping> shipping_of(engine::Target target) const override {
        if (target.asset >= packs_.size()) return project::Shipping{"main.grp"};
        const Description& asset = found_.assets[target.asset];
        const std::string& pack = packs_[target.asset];
        return project::Shipping{pack, !pack.empty() && translator_.is_exported(asset, target.platform), {asset.file}};
    }

    std::optional<std::string> pack_folder(std::size_t platform) const override {
        return application_.destination_of(translator_.platforms[platform]);
    }

    /// Removes the products from a destination that has been given up.
    void after_build(engine::Workspace& workspace, const engine::Catalog&, engine::Report& report) const override {
        std::vector<std::string> former = workspace.state().platforms();
        for (const auto& platform : config_.platforms) std::erase(former, folder_for(platform.first));
        std::erase_if(former, [&](const std::string& folder) { return workspace.state().table(folder).size() == 0; });
        if (!former.empty()) std::ranges::move(clean(workspace, former, {}), std::back_inserter(report.removed));
    }

    std::vector<std::size_t> assets_shaped_by(const std::string& file) const override {
        const std::set<std::string> files = files_.with_includers(file);
        const auto is_below_one = [&](const Description& asset) {
            return std::ranges::any_of(files, [&](const std::string& one) {
                return project::is_named(file_name_of(one), ".folder.blk") && is_within(asset.file, folder_of(one));
            });
        };
        std::vector<std::size_t> shaped;
        for (std::size_t i = 0; i < found_.assets.size(); ++i) {
            const Description& asset = found_.assets[i];
            if (files.contains(application_.file) || files.contains(asset.file) || is_below_one(asset))
                shaped.push_back(i);
        }
        return shaped;
    }

private:
    /// From the output folder.
    std::string folder_for(const std::string& platform) const {
        const auto destination = application_.destination_of(platform_for(config_, platform));
        // Destinations may have moved the output folder, but not the platforms that have none.
        const std::string usual = project::Config().output;
        const std::string& above = application_.output_folder(usual) == config_.output ? usual : config_.output;
        return path_between(config_.output, destination.value_or(join_path(above, platform)));
    }

    void choose_folders(engine::Catalog& catalog) const {
        for (const std::string& platform : catalog.platforms) {
            std::string folder = folder_for(platform);
            if (std::ranges::count(catalog.platform_folders, folder) > 0)
                throw Error(application_.exporting.block("destination").place,
                            fmt::format("{} has another platform's destination", platform),
                            "give it its own, or build one at a time");
            catalog.platform_folders.push_back(std::move(folder));
        }
    }

    void add_pack(const Description& asset, engine::Asset& made) {
        try {
            packs_.emplace_back() = made.problem ? "" : pack_of(application_, asset);
        } catch (const Error& error) {
            made.problem = std::make_shared<const Diagnostic>(error.at({asset.file}).diagnostic());
        }
    }

    /// They get Dagor's own longer name, "barn:rendInst".
    void tell_namesakes_apart(engine::Catalog& catalog) {
        for (auto entry = by_name_.begin(); entry != by_name_.end(); ++entry) {
            const auto [first, last] = by_name_.equal_range(entry->first);
            if (std::next(first) == last) continue;
            const Description &asset = found_.assets[entry->second], &oldest = found_.assets[first->second];
            engine::Asset& made = catalog.assets[entry->second];
            if (made.name == asset.name) made.name += ':' + asset.class_name;
            if (entry == first) continue;
            files_.warn({asset.file}, fmt::format("the {} '{}' has the name of the {} from '{}'", asset.class_name,
                                                  asset.name, oldest.class_name, oldest.file));
            const auto is_model = [&](const auto& other) { return found_.assets[other.second].is_model(); };
            // Two models would claim one .mesh.
            if (asset.is_model() && std::any_of(first, entry, is_model)) made.product_name += ".model";
        }
    }

    std::optional<std::size_t> find(std::string_view name, std::string_view folded_class) const {
        const auto [first, last] = by_name_.equal_range(fold_case(name));
        const auto found =
            std::find_if(first, last, [&](const auto& one) { return found_.assets[one.second].is(folded_class); });
        return found == last ? std::nullopt : std::optional(found->second);
    }

    void serve(engine::Catalog& catalog) {
        for (const engine::Asset& asset : catalog.assets) references_.push_back({asset.name, "", asset.source});
        const auto answer_with = [this](bool is_needed) {
            return [this, is_needed](const engine::Asset&, std::size_t platform, std::string_view subject) {
                return refer(engine::Wanted::from_subject(subject), platform, is_needed);
            };
        };
        catalog.answerers.emplace(engine::topic::reference, answer_with(true));
        catalog.answerers.emplace(engine::topic::optional_reference, answer_with(false));
        catalog.make_asset = [this](const std::string& name) -> std::optional<engine::Asset> {
            const std::string_view typed = without_extension(name), dotted = extension_of(typed);
            const bool is_blk = name.ends_with(".blk") && !dotted.empty();
            if (const auto found = is_blk ? find(without_extension(typed), fold_case(dotted.substr(1))) : std::nullopt)
                return translator_.blk_of(found_.assets[*found]);
            return script_ ? script_->make_asset(name) : std::nullopt;
        };
    }

    std::string refer(const engine::Wanted& wanted, std::size_t platform, bool is_needed) const {
        const bool is_texture = wanted.type == "texture";
        const auto found = find(wanted.name, is_texture ? "tex" : wanted.type);
        if (found && translator_.is_exported(found_.assets[*found], platform)) {
            engine::Reference reference = references_[*found];
            reference.product = found_.assets[*found].name + (is_texture ? ".dds" : ".skeleton");
            return std::string(as_text(serialize(reference)));
        }
        if (!is_needed) return {};
        if (found) throw Error(fmt::format("the {} '{}' isn't exported", wanted.type, wanted.name));
        std::vector<std::string> names;
        for (const Description& asset : found_.assets) {
            if (asset.is(is_texture ? "tex" : wanted.type)) names.push_back(asset.name);
        }
        throw Error(fmt::format("there is no {} '{}'", wanted.type, wanted.name), did_you_mean(wanted.name, names));
    }

    /// Without the files that assets name.
    void list_unmatched(project::Inventory& inventory) const {
        std::unordered_set<std::string> used;
        for (const std::string& file : files_.included) used.insert(fold_case(file));
        for (const engine::Asset& asset : inventory.catalog.assets) {
            if (found_.unmatched.empty()) return;
            used.insert(fold_case(asset.source));
            const Settings& settings = asset.recipes->front().settings;
            if (!settings.values.contains("lod") && !settings.values.contains("attachSubSkel")) continue;
            Settings named = settings;
            change_file_names(named, [&](const std::string& name) {
                return *used.insert(fold_case(normal_path(join_path(folder_of(asset.source), name)))).first;
            });
        }
        for (const std::string& path : found_.unmatched) {
            if (!used.contains(fold_case(path))) inventory.unmatched.push_back(path_between(config_.source, path));
        }
    }

    const project::Config& config_;
    const project::ScanOptions& options_;
    script::Script* script_;
    BlkFiles files_;
    const Application application_{files_};
    const Translator translator_;

    // The lists are in the catalog's order.
    Found found_;
    std::vector<std::string> packs_;
    std::vector<engine::Reference> references_;
    /// In folded case.
    std::multimap<std::string, std::size_t> by_name_;
};

} // namespace

std::string source_folder() {
    BlkFiles files;
    return Application(files).source_folder();
}

void set_folders(project::Config& config) {
    BlkFiles files;
    const Application application(files);
    config.source = application.source_folder();
    config.output = application.output_folder(config.output);
}

std::shared_ptr<project::Dialect> open_project(const project::Config& config, const project::ScanOptions& options,
                                               script::Script* script) {
    return std::make_shared<ProjectLayout>(config, options, script);
}

} // namespace smelt::dagor

#include "dialects/source/project/listing.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/models/qc.hpp"
#include "dialects/source/project/fragments.hpp"
#include "dialects/source/project/mca.hpp"
#include "dialects/source/project/mods.hpp"
#include "dialects/source/textures/compilers.hpp"
#include "os/files.hpp"
#include "os/trail.hpp"
#include "project/file_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace smelt::source {
namespace {

using project::ends_with_any_case;
using Names = std::vector<std::string>;

class Lister {
public:
    Lister(const project::Config& config, const project::ScanOptions& options, project::Inventory& inventory)
        : config_(config), inventory_(inventory), excluded_(options.excluded_folders) {
        excluded_.push_back(config.output);
        std::ranges::transform(excluded_, excluded_.begin(), os::real_path);
    }

    std::vector<Entry> run() {
        list_game_materials();
        if (!os::is_folder(config_.source)) remark({config_.source}, "there is no such folder; sources go there");
        Names files;
        if (os::is_folder(config_.source)) walk(config_.source, "", files);
        for (const std::string& name : files) content_.emplace(fold_case(name), name);

        for (const std::string& name : files) {
            if (ends_with_any_case(name, mca_extension)) add_described(name);
        }
        const std::set<std::string> fragments = find_qc_fragments(config_.source, files);
        for (const std::string& name : files) {
            if (!ends_with_any_case(name, mca_extension) && !is_described(name) && !fragments.contains(name))
                add_plain(name);
        }
        refuse_rivals();
        std::vector<Entry> sorted;
        sorted.reserve(entries_.size());
        for (auto& named : entries_) sorted.push_back(std::move(named.second));
        return sorted;
    }

private:
    void remark(Place place, std::string message) {
        inventory_.diagnostics.push_back({Severity::Warning, std::move(place), std::move(message)});
    }

    std::vector<os::FolderEntry> entries_of(const std::string& path) try {
        std::vector<os::FolderEntry> entries = os::list_folder(path);
        std::erase_if(entries, [](const os::FolderEntry& entry) { return project::is_passed_over(entry.name); });
        return entries;
    } catch (const Error& error) {
        inventory_.diagnostics.push_back(error.at({path}).diagnostic());
        inventory_.catalog.unreadable_folders.push_back(path);
        return {};
    }

    void walk(const std::string& top, const std::string& folder, Names& files) {
        walk(top, folder, os::Trail(join_path(top, folder)), files);
    }

    void walk(const std::string& top, const std::string& folder, const os::Trail& trail, Names& files) {
        if (std::ranges::count(excluded_, trail.real_path()) > 0) return;
        for (const os::FolderEntry& entry : entries_of(join_path(top, folder))) {
            if (!entry.is_folder) {
                files.push_back(join_path(folder, entry.name));
            } else if (const auto further = trail.into(entry)) {
                walk(top, join_path(folder, entry.name), *further, files);
            }
        }
    }

    /// Lists no more of the game's folders than it must, since the whole game may be there.
    void list_materials_in(const std::string& folder, Names& files) {
        for (const os::FolderEntry& entry : entries_of(join_path(config_.output, folder))) {
            if (entry.is_folder && project::is_named(entry.name, "materials")) {
                walk(config_.output, join_path(folder, entry.name), files);
            } else if (entry.is_folder && folder.empty()) {
                list_materials_in(entry.name, files);
            }
        }
    }

    void list_game_materials() {
        Names files;
        if (os::is_folder(config_.output)) list_materials_in("", files);
        for (const std::string& name : files) {
            if (!ends_with_any_case(name, ".vmt")) continue;
            entries_[name] = {name, join_path(config_.output, name), "material", std::string(mod_of(name)),
                              std::string(within_mod(name))};
        }
    }

    Entry entry_for(const std::string& name, std::string type) {
        const auto [mod, is_new] = game_mods_.try_emplace(std::string(mod_of(name)));
        if (is_new) mod->second = os::find_folder(config_.output, mod->first).value_or(mod->first);
        return {name, join_path(config_.source, name), std::move(type), mod->second};
    }

    /// A name that is taken gives way to the other one.
    void add(Entry entry, const std::string& other_name) {
        if (entries_.contains(entry.name)) entry.name = other_name;
        entries_[entry.name] = entry;
    }

    /// As the disk spells it.
    std::optional<std::string> find_content(const std::string& name) const {
        const auto [first, last] = content_.equal_range(fold_case(name));
        if (first == last) return std::nullopt;
        return std::any_of(first, last, [&](const auto& one) { return one.second == name; }) ? name : first->second;
    }

    /// An .mca also settles which of "moss.png" and "moss.psd" is meant.
    bool is_described(const std::string& name) const {
        return described_.contains(is_image(name) ? fold_case(without_extension(name)) : name);
    }

    void add_plain(const std::string& name) {
        const std::string extension = fold_case(extension_of(name));
        if (is_image(name) && is_in_materialsrc(name)) {
            add_image(name);
        } else if (extension == ".qc") {
            add(entry_for(name, "model"), name);
        } else if (extension == ".vmt") {
            Entry entry = entry_for(name, "material");
            entry.game_file = usual_game_file(name, ".vmt");
            add(entry, entry.source);
        } else if (!is_model_input(name) && !(extension == ".txt" && is_in_materialsrc(name))) {
            inventory_.unmatched.push_back(name);
        }
    }

    void add_image(const std::string& name) {
        Entry entry = entry_for(name, "texture");
        entry.game_file = usual_game_file(name, ".vtf");
        const auto frame = frame_name(name);
        const auto animation = frame ? animation_in(frame->settings_file) : std::nullopt;
        if (animation && frame->number >= animation->first && frame->number <= animation->last) {
            const auto has_frame = [&](int number) {
                const std::string_view stem = without_extension(frame->settings_file);
                return find_namesake(fmt::format("{}{:03}.txt", stem, number), is_image).has_value();
            };
            if (frame->number > animation->first) {
                // The first frame stands for them all. Without it, another must say so.
                if (has_frame(animation->first) || has_frame(frame->number - 1)) return;
                refuse(entry, fmt::format("the animation lacks its first frame, {:03}; check 'startframe' in {}",
                                          animation->first, file_name_of(frame->settings_file)));
            }
            entry.game_file = usual_game_file(frame->settings_file, ".vtf");
        }
        add(std::move(entry), name);
    }

    std::optional<Animation> animation_in(const std::string& settings_file) const try {
        const auto name = find_content(settings_file);
        return name ? animation_of(as_text(os::read_file(join_path(config_.source, *name)))) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt; // The compiler reads it too, and says why it can't.
    }

    /// The first content file that is named like `name` but for its extension, and that `fits`.
    std::optional<std::string> find_namesake(const std::string& name, bool (*fits)(std::string_view)) const {
        const std::string stem = fold_case(without_extension(name));
        for (auto at = content_.lower_bound(stem); at != content_.end() && at->first.starts_with(stem); ++at) {
            if (without_extension(at->first) == stem && fits(at->first)) return at->second;
        }
        return std::nullopt;
    }

    static Mca try_to_read(const std::string& path) try {
        return read_mca(as_text(os::read_file(path)), path);
    } catch (const Error& error) {
        return {.problem = error.at({path}).diagnostic()};
    }

    void add_described(const std::string& name) {
        const std::string path = join_path(config_.source, name);
        Mca mca = try_to_read(path);
        std::ranges::move(mca.warnings, std::back_inserter(inventory_.diagnostics));
        if (const auto [other, is_new] = ids_.emplace(mca.id, path); !is_new && !mca.id.empty()) {
            remark({path}, fmt::format("its id is that of {} too, so Mod Companion ignores one", other->second));
        }
        Entry entry = entry_for(name, mca.type.empty() ? "texture" : mca.type);
        entry.mca = path;
        entry.vtf_options = std::move(mca.vtf_options);
        entry.problem = mca.problem;
        if (entry.type != "model" && !mca.game_files.empty()) entry.game_file = mca.game_files.front();
        if (entry.type == "material" && !entry.problem) return describe_material(std::move(entry));

        // A broken file still holds on to its image, which would otherwise be converted with other options.
        const bool has_lost_image = entry.type == "texture" && mca.content_files.empty();
        if (const auto image = has_lost_image ? find_namesake(name, is_image) : std::nullopt) {
            mca.content_files = {std::string(within_mod(*image))};
        }
        take_content(entry, mca.content_files);
        add(std::move(entry), name);
    }

    static const std::string& defining_file(const Entry& entry) { return entry.mca.empty() ? entry.source : entry.mca; }

    static void refuse(Entry& entry, std::string why) {
        if (!entry.problem) entry.problem = Diagnostic{Severity::Error, {defining_file(entry)}, std::move(why)};
    }

    /// Artists often save "moss.psd" beside "moss.tga", and the game shouldn't lose its texture over that.
    void refuse_rivals() {
        const auto refuse_for = [](Entry& entry, const Entry& rival) {
            refuse(entry, fmt::format("'{}' makes '{}' too; {}", defining_file(rival), entry.game_file,
                                      entry.mca.empty() && rival.mca.empty()
                                          ? "rename one, or name the one to use in an .mca file"
                                          : "give one another game file"));
        };
        std::map<std::string, Entry*> makers;
        for (auto& [name, entry] : entries_) {
            if (entry.type != "texture" || entry.problem) continue;
            const auto [first, is_new] = makers.emplace(fold_case(join_path(entry.mod, entry.game_file)), &entry);
            if (is_new) continue;
            refuse_for(entry, *first->second);
            refuse_for(*first->second, entry);
        }
    }

    void take_content(Entry& entry, Names files) {
        const auto is_qc = [](std::string_view name) { return ends_with_any_case(name, ".qc"); };
        for (std::string& file : files) {
            file = join_path(mod_of(entry.name), file);
            const auto found = find_content(file);
            if (!found) refuse(entry, fmt::format("there is no content file '{}'", join_path(config_.source, file)));
            file = found.value_or(file);
        }
        if (files.empty()) return;
        // Mod Companion may list only a model's meshes.
        if (const auto qc = find_namesake(entry.name, is_qc); qc && entry.type == "model") files.push_back(*qc);
        const auto main =
            entry.type == "model" ? std::ranges::find_if(files, is_qc) : std::ranges::find_if(files, is_image);
        if (main == files.end()) {
            return refuse(entry, entry.type == "model"
                                     ? "a model needs a .qc among its content files"
                                     : fmt::format("'{}' is no image that Smelt reads", files.front()));
        }
        described_.insert(is_image(*main) ? fold_case(without_extension(*main)) : *main);
        entry.name = *main;
        entry.source = join_path(config_.source, *main);
    }

    void describe_material(Entry entry) {
        const auto name = os::find_file(config_.output, join_path(entry.mod, entry.game_file));
        const auto material = name ? entries_.find(*name) : entries_.end();
        if (material != entries_.end()) {
            material->second.mca = entry.mca;
        } else {
            refuse(entry, fmt::format("there is no material '{}'", entry.game_file));
            add(entry, entry.mca);
        }
    }

    const project::Config& config_;
    project::Inventory& inventory_;
    Names excluded_;
    std::map<std::string, Entry> entries_;
    /// The names of content files, by their folded case.
    std::multimap<std::string, std::string> content_;
    std::set<std::string> described_;
    std::map<std::string, std::string> ids_;
    std::map<std::string, std::string> game_mods_;
};

} // namespace

std::vector<Entry> list_entries(const project::Config& config, const project::ScanOptions& options,
                                project::Inventory& inventory) {
    return Lister(config, options, inventory).run();
}

} // namespace smelt::source

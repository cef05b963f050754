#include "dialects/source/project/material.hpp"

#include "base/paths.hpp"
#include "base/text.hpp"
#include "dialects/source/models/gameinfo.hpp"
#include "dialects/source/project/vmt.hpp"
#include "engine/from_root.hpp"
#include "engine/questions.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace smelt::source {
namespace {

class Checker {
public:
    explicit Checker(engine::Context& context) : context_(context) {}

    void run() {
        chain_.push_back({context_.ask(engine::topic::source_path), read_vmt(as_text(context_.source()))});
        while (chain_.back().vmt.is_patch() && follow_patch()) continue;
        // A base that isn't in the project may have any parameter.
        const bool is_whole = !chain_.back().vmt.is_patch();
        for (auto link = chain_.begin(); link != chain_.end(); ++link) {
            for (const MaterialReference& reference : link->vmt.references(context_.settings().texts("texture_keys"))) {
                const auto hides_it = [&](const Link& patch) { return patch.vmt.sets(reference.key); };
                const auto has_it = [&](const Link& one) { return one.vmt.introduces(reference.key); };
                if (std::any_of(chain_.begin(), link, hides_it)) continue;
                if (is_whole && std::none_of(link, chain_.end(), has_it)) continue;
                // What a base lacks is that material's own warning.
                if (!track(reference.path) && link == chain_.begin()) warn_of(reference);
            }
        }
    }

private:
    /// The material, or one that it patches.
    struct Link {
        std::string file;
        Vmt vmt;
    };

    /// Returns whether the last link's base is in the project.
    bool follow_patch() {
        const MaterialReference base = chain_.back().vmt.base;
        const Place place{engine::from_root(chain_.back().file), base.line};
        const auto file = track(base.path);
        if (!file && chain_.size() == 1) warn_of(base);
        const auto text = file ? context_.read(engine::from_root(*file)) : std::nullopt;
        if (!text) return false;

        std::string circle;
        for (const Link& link : chain_) {
            if (!circle.empty() || fold_case(link.file) == fold_case(*file)) circle.append(link.file).append(" -> ");
        }
        if (!circle.empty()) throw Error(place, "an include cycle: " + circle + *file);
        if (chain_.size() > max_patch_depth) {
            throw Error(place, fmt::format("patches nest more than {} deep", max_patch_depth));
        }
        chain_.push_back({*file, read_vmt(as_text(*text), engine::from_root(*file))});
        return true;
    }

    /// Looks along the mod's search paths, and returns the file from the root.
    std::optional<std::string> track(const std::string& path) {
        const std::string& game_folder = context_.settings().text("game");
        if (!stays_inside(path)) return std::nullopt;
        if (auto file = track_in(game_folder, path)) return file;
        if (!other_folders_) other_folders_ = other_search_folders(context_, game_folder);
        for (const std::string& folder : *other_folders_) {
            if (auto file = track_in(folder, path)) return file;
        }
        return std::nullopt;
    }

    std::optional<std::string> track_in(const std::string& folder, const std::string& path) {
        const std::string file = join_path(folder, path), answer = context_.ask(game_file_topic, file);
        if (answer.empty()) return context_.read(engine::from_root(file)) ? std::optional(file) : std::nullopt;
        if (answer == doomed_game_file) return std::nullopt;
        const std::size_t end = answer.find('\0');
        context_.require(answer.substr(0, end));
        return answer.substr(end + 1);
    }

    void warn_of(const MaterialReference& reference) {
        context_.warn(fmt::format("{} refers to '{}', which isn't in the project; it may be in the base game",
                                  reference.key, reference.path),
                      {.line = reference.line});
    }

    engine::Context& context_;
    std::vector<Link> chain_;
    std::optional<std::vector<std::string>> other_folders_;
};

} // namespace

engine::Compiler material_compiler() {
    return {.type = "source_material",
            .summary = "Checks a VMT, which the game loads as it is",
            .version =
#include "source_material_digest.inc"
                ,
            .options = {{"game", ""}, {"texture_keys", std::vector<std::string>{}}},
            .compile = [](engine::Context& context) { Checker(context).run(); },
            .runs_in_engine = true,
            .internal = true,
            .shown_as = "material",
            .only_checks = true};
}

} // namespace smelt::source

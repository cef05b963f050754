#include "compilers/model_clips.hpp"

#include "animation/take.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "compilers/animation_options.hpp"
#include "compilers/model_load.hpp"
#include "compilers/model_options.hpp"
#include "engine/references.hpp"
#include "model/names.hpp"

#include <fmt/core.h>

namespace smelt::compilers {
namespace {

using model::Scene;

const model::Clip& clip_named(const Scene& scene, const std::string& name) {
    std::vector<std::string> names;
    const std::string wanted = fold_case(model::UniqueNames(model::UniqueNames::Use::File, "clip").take(name));
    for (const model::Clip& clip : scene.clips) {
        if (fold_case(clip.name) == wanted) return clip;
        names.push_back(clip.name);
    }
    throw unknown_name("clip", name, names);
}

const model::Clip& source_of(const Scene& scene, const Settings& entry) {
    if (!entry.text("from").empty()) return clip_named(scene, entry.text("from"));
    if (scene.clips.size() == 1) return scene.clips.front();
    if (scene.clips.empty()) throw Error(fmt::format("the model has no motion to cut '{}' from", entry.text("name")));
    return clip_named(scene, entry.text("name"));
}

/// The model's, then what the cut's entry says, then its own asset file's. Nothing if that says to ignore it.
std::optional<Settings> settings_of(engine::Context& context, const Cut& cut) {
    const auto own = settings_of_part(context, {clip_type, "", cut.suffix});
    if (!own) return std::nullopt;
    Settings settings = settings_for(clip_options(), context.settings());
    for (const Option& key : cut.entry ? split_option().keys : std::vector<Option>()) {
        if (settings.values.contains(key.name) && cut.entry->at(key.name) != key.fallback)
            settings.values[key.name] = cut.entry->at(key.name);
    }
    for (const auto& [key, value] : own->values) settings.values[key] = value;
    return settings;
}

void report_missing_joints(engine::Context& context, const Scene& scene, const animation::Casting& casting) {
    std::vector<std::string> missing;
    for (const model::Clip& clip : scene.clips)
        std::ranges::move(casting.missing_joints(clip), std::back_inserter(missing));
    std::ranges::sort(missing);
    missing.erase(std::unique(missing.begin(), missing.end()), missing.end());
    const std::string& policy = context.settings().text("missing_joints");
    if (missing.empty() || policy == "drop") return;

    const std::string problem = model::describe_missing_joints(std::move(missing), "its clips");
    const char* hint = "`missing_joints = \"drop\"` leaves their motion out";
    // A model that is bound to another's skeleton may well animate helpers of its own.
    if (policy == "error" || holds_only_motion(scene)) throw Error(problem, hint);
    context.warn(problem + "; their motion is left out");
}

} // namespace

std::vector<Cut> list_cuts(const Scene& scene, const Settings& settings) {
    std::vector<Cut> cuts;
    model::UniqueNames names(model::UniqueNames::Use::File, "clip");
    for (const Settings& entry : settings.tables("clip"))
        cuts.push_back({&source_of(scene, entry), '/' + names.take(entry.text("name")) + ".anim", &entry});
    const bool is_alone = holds_only_motion(scene) && scene.clips.size() == 1;
    for (const model::Clip& clip : scene.clips) {
        if (std::ranges::count(cuts, &clip, &Cut::clip) == 0)
            cuts.push_back({&clip, is_alone ? ".anim" : '/' + names.take(clip.name) + ".anim"});
    }
    return cuts;
}

void derive_clips(engine::Context& context, const Scene& scene, const model::Skeleton& skeleton,
                  const std::string& joint_prefix, ClipLinks links) {
    const std::vector<Cut> cuts = list_cuts(scene, context.settings());
    if (cuts.empty()) return;
    const animation::Casting casting(scene, skeleton, joint_prefix);
    report_missing_joints(context, scene, casting);
    for (const Cut& cut : cuts) {
        auto settings = settings_of(context, cut);
        if (!settings) continue;
        links.is_in_folder = cut.suffix.starts_with('/');
        std::vector<Bytes> blobs;
        blobs.push_back(serialize(casting.take(*cut.clip)));
        blobs.push_back(serialize(links));
        if (const std::string& other = settings->text("reference_clip"); !other.empty())
            blobs.push_back(serialize(casting.take(clip_named(scene, other))));
        context.derive(clip_type, std::move(*settings), std::move(blobs), engine::NamePattern::after_stem(cut.suffix));
    }
}

} // namespace smelt::compilers

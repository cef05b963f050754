#include "compilers/animation.hpp"

#include "animation/file/clip.hpp"
#include "animation/set.hpp"
#include "base/paths.hpp"
#include "base/patterns.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "compilers/animation_clip.hpp"
#include "compilers/animation_options.hpp"
#include "engine/references.hpp"

#include <fmt/core.h>

namespace smelt::compilers {
namespace {

using engine::NamePattern;

constexpr const char* source_digest =
#include "animation_digest.inc"
    ;

constexpr const char* links_type = "animation links";

void compile_clip(engine::Context& context) {
    context.derive(links_type, {}, {write_clip(make_clip(context)), context.inputs()[1]}, NamePattern::own_name());
}

/// Alone in knowing the clip's name, so that a moved model isn't compressed again.
void link_clip(engine::Context& context) {
    const auto links = deserialize<ClipLinks>(context.inputs()[1]);
    animation::Clip clip = animation::read_clip(animation::open_clip(context.source()));
    const std::string_view name = context.name();
    clip.skeleton = links.skeleton;
    if (links.has_own_skeleton)
        clip.skeleton = std::string(links.is_in_folder ? folder_of(name) : without_extension(name)) + ".skeleton";
    context.emit(NamePattern::own_name(), write_clip(clip));
}

engine::Cost estimate_clip(const Settings&, std::uint64_t take_size, const ReadAt&) {
    constexpr double bytes_per_second = 10e6;
    constexpr std::uint64_t growth = 30;
    return {static_cast<double>(take_size) / bytes_per_second, take_size * growth};
}

/// Which clips a set takes.
class ClipFilter {
public:
    explicit ClipFilter(const Settings& settings)
        : takes_any_name_(settings.texts("names").empty()), tags_(settings.texts("with_tags")) {
        for (const std::string& glob : settings.texts("names")) names_.add("(?:.*/)?" + glob_to_regex(glob));
        names_.seal();
    }

    bool takes_name(std::string_view product) const {
        if (extension_of(product) != ".anim") return false;
        std::vector<int> found;
        if (!takes_any_name_) names_.match(without_extension(product), found);
        if (!takes_any_name_ && found.empty()) names_.match(product, found);
        return takes_any_name_ || !found.empty();
    }

    bool takes_tags(std::span<const std::string> tags) const {
        const auto is_had = [&](const std::string& tag) {
            return std::ranges::count(tags, fold_case(tag), fold_case) > 0;
        };
        return std::ranges::all_of(tags_, is_had);
    }

private:
    PatternSet names_;
    bool takes_any_name_;
    std::vector<std::string> tags_;
};

void compile_set(engine::Context& context) {
    const ClipFilter filter(context.settings());
    std::map<std::string, ByteView> clips;
    for (const std::string& folder : context.settings().texts("folder")) {
        for (const std::string& model : list_assets(context, "model", folder)) {
            for (const std::string& product : context.products_of(model)) {
                if (!filter.takes_name(product)) continue;
                const ByteView file = context.embed(model, product);
                if (filter.takes_tags(animation::read_clip(animation::open_clip(file)).tags)) clips[product] = file;
            }
        }
    }
    if (clips.empty()) context.warn("the set has no clips; check its `folder`, `names` and `with_tags`");
    Bytes set = animation::make_set(clips);
    const std::uint32_t separate = animation::open_clip_set(set).file->separate_size;
    context.note(fmt::format("{} in {}, from {} as separate files: {:.1f}% saved", count_of(clips.size(), "clip"),
                             describe_size(set.size()), describe_size(separate),
                             separate == 0 ? 0 : 100 - 100.0 * static_cast<double>(set.size()) / separate));
    context.emit(NamePattern::after_stem(".animset"), std::move(set));
}

std::vector<NamePattern> declare_set(const Settings& settings) {
    [[maybe_unused]] const ClipFilter checked(settings);
    return {NamePattern::after_stem(".animset")};
}

} // namespace

std::vector<engine::Compiler> animation_compilers() {
    using Texts = std::vector<std::string>;
    const std::string version = fmt::format("{} {}", source_digest, animation::library_versions());
    return {{.type = "animation_set",
             .summary = "Gathers the clips of many models into one file, storing identical tracks once",
             .version = version,
             .options = {{"folder", Texts{"."},
                          "Where the models are, with all below: from the asset file or, after /, the source folder"},
                         {"names", Texts(), "Globs, of which a clip's name must match one"},
                         {"with_tags", Texts(), "Tags, of which a clip must have all"}},
             .compile = compile_set,
             .declare_products = declare_set,
             .needs_no_source = true},
            {.type = clip_type,
             .version = version,
             .options = clip_options(),
             .compile = compile_clip,
             .estimate = estimate_clip,
             .internal = true},
            {.type = links_type, .version = version, .compile = link_clip, .runs_in_engine = true, .internal = true}};
}

} // namespace smelt::compilers

#include "compilers/model_links.hpp"

#include "base/paths.hpp"
#include "base/serial.hpp"
#include "base/text.hpp"
#include "compilers/model_images.hpp"
#include "compilers/model_options.hpp"
#include "model/mesh/mesh.hpp"

#include <fmt/core.h>

#include <set>

namespace smelt::compilers {
namespace {

using engine::NamePattern;

std::string own_product(engine::Context& context, const std::string& suffix) {
    return NamePattern::after_stem(suffix).resolve(context.name());
}

std::string material_suffix(const std::string& name) {
    return '/' + name + ".material";
}

/// The source that stands in for one of the model's materials: named by a setting, or lying where its product would,
/// or beside the model.
std::optional<engine::Reference> find_replacement(engine::Context& context, const std::string& name) {
    const std::string file = replacement_for(context.settings().tables("material"), {&name, 1});
    if (!file.empty()) return find_reference(context, {"material", "", file});
    const std::string stem(file_name_of(without_extension(context.name())));
    auto found = look_for(context, {"material", "", "./" + stem + material_suffix(name)});
    return found ? found : look_for(context, {"material", "", '.' + material_suffix(name)});
}

bool is_made_here(engine::Context& context, const std::string& material) {
    return wants_part(context.settings(), "material") &&
           settings_of_part(context, {"material", "", material_suffix(material)});
}

/// An export that renames a material or an image would otherwise drop its replacement without a word.
void warn_of_unused_entries(engine::Context& context, const char* key, std::span<const std::string> names) {
    for (const Settings& entry : context.settings().tables(key)) {
        if (!replacement_for({&entry, 1}, names).empty()) continue;
        const std::string guess = did_you_mean(entry.text("name"), names);
        context.warn(fmt::format("the model has no {} '{}' to replace{}{}", key, entry.text("name"),
                                 guess.empty() ? "" : "; ", guess));
    }
}

/// Gives each use of an image a product.
class Textures {
public:
    Textures(engine::Context& context, std::span<const model::Image> images) : context_(context), images_(images) {}

    /// Empty if the image is left out.
    const std::string& product_for(const std::string& image, const std::string& preset) {
        const auto [entry, is_new] = products_.try_emplace({image, preset});
        if (is_new)
            entry->second = make(std::ranges::find(images_, image, &model::Image::name) - images_.begin(), preset);
        return entry->second;
    }

private:
    std::string make(std::size_t position, const std::string& preset) {
        const model::Image& image = images_[position];
        const FoundImage found = find_image(context_, image, context_.inputs()[1 + position], preset);
        if (found.asset) {
            context_.require(found.asset->asset);
            return found.asset->product;
        }
        // The first use gets the image's own name, and any other that of a variant.
        std::string name = '/' + context_.settings().text("texture_prefix") + image.name;
        if (!named_.insert(position).second) name += '.' + (preset.empty() ? "color" : preset);
        const auto settings = settings_of_part(context_, {"texture", preset, name + ".texture"});
        if (!settings || !wants_part(context_.settings(), "texture")) return {};
        if (found.bytes) {
            context_.derive("texture", *settings, {Bytes(found.bytes->begin(), found.bytes->end())},
                            NamePattern::after_stem(name + ".texture"));
        }
        // A missing image keeps its slot, so that a game can tell and show a stand-in.
        return own_product(context_, name + '.' + settings->text("container"));
    }

    engine::Context& context_;
    std::span<const model::Image> images_;
    std::map<std::pair<std::string, std::string>, std::string> products_;
    std::set<std::size_t> named_;
};

std::vector<Option> model_options_named(std::initializer_list<std::string_view> names) {
    std::vector<Option> options = model_options();
    std::erase_if(options, [&](const Option& option) { return std::ranges::count(names, option.name) == 0; });
    return options;
}

} // namespace

std::vector<Option> mesh_link_options() {
    return model_options_named({"parts", "material"});
}

std::vector<Option> material_link_options() {
    return model_options_named({"parts", "material", "texture", "texture_prefix"});
}

void link_mesh_file(engine::Context& context) {
    const auto needs = deserialize<MeshNeeds>(context.inputs()[1]);
    model::MeshLinks links{needs.has_own_skeleton ? own_product(context, ".skeleton") : needs.skeleton};
    for (const std::string& name : needs.materials) {
        std::string& product = links.materials.emplace_back();
        if (auto replacement = find_replacement(context, name)) {
            context.require(std::move(replacement->asset));
            product = std::move(replacement->product);
        } else if (is_made_here(context, name)) {
            product = own_product(context, material_suffix(name));
        }
    }
    context.emit(NamePattern::after_stem(".mesh"), link_mesh(context.take_source(), links));
}

void link_materials(engine::Context& context) {
    auto scene = deserialize<model::Scene>(context.source());
    std::vector<std::string> material_names, image_names;
    Textures textures(context, scene.images);
    for (auto& [name, body] : scene.materials) {
        material_names.push_back(name);
        if (find_replacement(context, name)) continue;
        for (auto& [slot_name, slot] : body.textures)
            slot.texture.name = textures.product_for(slot.texture.name, slot.preset);
        std::erase_if(body.textures, [](const auto& slot) { return slot.second.texture.name.empty(); });
        if (is_made_here(context, name))
            context.emit(NamePattern::after_stem(material_suffix(name)), write_product(body));
    }
    for (const model::Image& image : scene.images) {
        image_names.push_back(image.name);
        for (const std::string& path : image.paths) image_names.emplace_back(file_name_of(path));
    }
    warn_of_unused_entries(context, "material", material_names);
    warn_of_unused_entries(context, "texture", image_names);
}

} // namespace smelt::compilers
